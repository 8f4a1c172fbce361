export const rules = {
  normal: {
    title: "How to play international draughts",
    sections: [
      [
        "The aim",
        "Each side has 20 men on the dark squares of a 10 × 10 board, and White begins. You win when your opponent has no piece left, or cannot move.",
      ],
      [
        "Moving",
        "A man moves one square diagonally forward. A man that ends its move on the far row is crowned king. A king moves any distance along a diagonal, forward or back.",
      ],
      [
        "Capturing",
        "A man captures forward or backward, by jumping an enemy piece next to it to the free square behind. A king captures from any distance, and may land on any free square behind. A piece that can jump again must go on. The victims leave the board when the move is over, and none is jumped twice.",
      ],
      [
        "Why can't I move this piece?",
        "Capturing is compulsory, and you must take as many pieces as you can; a king counts as one. The pieces that can make the biggest capture are ringed. Among equal captures you choose.",
      ],
      [
        "Why was my man not crowned?",
        "It only passed over the far row in the middle of a capture. A man is crowned only when its move ends there.",
      ],
      [
        "How does it differ from English checkers?",
        "The board has 100 squares rather than 64, and each side 20 men rather than 12. Men capture backward too, kings fly along the whole diagonal, the biggest capture is compulsory, and White moves first.",
      ],
      [
        "Draws",
        "A game is drawn when the same position stands for the third time, or after 25 moves each in which only kings moved and nothing was taken. Against a lone king, three pieces with a king have 16 moves to win, and one or two pieces with a king have 5. Here a game is also drawn after 120 moves each.",
      ],
      [
        "Your score",
        "A win scores 100, plus 4 for each piece you have left. A draw scores 50, plus 2 for each piece you took. A loss, or resigning, scores 2 for each piece you took. The daily game changes at midnight UTC.",
      ],
      [
        "With the keyboard",
        "Tab to the board, choose a square with the arrow keys, and press Enter on a piece and then on its destination. Escape puts the piece down. Away from the board, the left and right arrows step through the game.",
      ],
    ],
  },
  killer: {
    title: "Killer draughts",
    sections: [
      [
        "One rule more",
        "When the last piece that a king takes is a king, it must stop on the square right behind it. All else moves and captures as in the international game.",
      ],
      ["Why it matters", "Two kings now beat one, so far fewer endings are drawn."],
      [
        "Draws",
        "A game is drawn when the same position stands for the third time. No moves are counted, except that here a game is drawn after 120 moves each.",
      ],
    ],
  },
  breakthrough: {
    title: "Breakthrough",
    sections: [
      [
        "The aim",
        "The first player to crown a man wins. You also win when your opponent has no piece left, or cannot move.",
      ],
      [
        "Moving and capturing",
        "As in the international game. A man that only passes over the far row during a capture is not crowned, and does not win.",
      ],
      ["Draws", "There are none: men only move forward, so somebody always wins."],
    ],
  },
  losing: {
    title: "Losing draughts",
    sections: [
      ["The aim", "You win when it is your turn and you have no piece left, or cannot move."],
      [
        "Moving and capturing",
        "As in the international game. The biggest capture is compulsory, which is how you make your opponent take your pieces.",
      ],
      [
        "Draws",
        "A game is drawn when the same position stands for the third time, and here also after 120 moves each.",
      ],
      [
        "Your score",
        "A win scores 100, plus 4 for each piece that Damier has left. A draw scores 50 and a loss 0, plus 2 for each piece that you gave away.",
      ],
    ],
  },
  frisian: {
    title: "Frisian draughts",
    sections: [
      [
        "Capturing in eight directions",
        "Pieces move diagonally, as in the international game. But men and kings also capture along rows and columns, where the next dark square is two squares away: a man on 28 takes 27 and lands on 26, or takes 18 and lands on 8. One capture may mix all directions.",
      ],
      [
        "Which capture?",
        "You must take the greatest value. A king is worth more than one man and just less than two. Between captures of equal value, a king's comes before a man's.",
      ],
      [
        "Three moves in a row",
        "While you have a man, one king may not move more than three times in a row without capturing. Move another piece or capture, and it is free again. If you have no other move, you lose.",
      ],
      [
        "Draws",
        "With no men on the board, two kings have 7 moves to beat one, and king against king is drawn after 2 moves. A repetition is no draw. Here a game is also drawn after 120 moves each.",
      ],
    ],
  },
  frysk: {
    title: "Frysk!",
    sections: [
      ["Five men each", "Each side begins with 5 men on its back row, and the rules are those of Frisian draughts."],
      [
        "In short",
        "Pieces move diagonally, and capture along rows and columns too. You must take the greatest value, in which a king is worth just less than two men. While you have a man, one king may not move more than three times in a row without capturing.",
      ],
      [
        "Draws",
        "With no men on the board, two kings have 7 moves to beat one, and king against king is drawn after 2 moves. Here a game is also drawn after 120 moves each.",
      ],
    ],
  },
};

/** @param {number} count */
const pieces = (count) => `${count} ${count === 1 ? "piece" : "pieces"}`;

export const en = {
  code: "en",
  locale: "en-GB",
  name: "English",
  language: "Language",
  screens: { play: "Play", daily: "Daily", ranking: "Ranking", rules: "Rules" },
  sides: { white: "White", black: "Black" },
  levels: { easy: "Easy", medium: "Medium", hard: "Hard" },
  levelNotes: {
    easy: "For beginners: it overlooks things, as people do.",
    medium: "A club player's game.",
    hard: "The full engine.",
  },
  level: "Level",
  playAs: "Play as",
  you: "You",

  board: "Board. The arrow keys choose a square, and Enter picks up or puts down a piece.",
  pieces: { w: "white man", W: "white king", b: "black man", B: "black king" },
  empty: "empty",
  marks: { ringed: "must capture", selected: "selected", target: "can be reached", via: "on the way" },
  moved: (/** @type {string} */ side, /** @type {number} */ from, /** @type {number} */ to) =>
    `${side}: ${from} to ${to}.`,
  took: (/** @type {string} */ squares) => `Takes ${squares}.`,
  crowned: "Crowned.",
  moves: "Moves",
  flip: "Turn the board",
  atBottom: (/** @type {string} */ side) => `${side} at the bottom.`,
  first: "To the start",
  previous: "Previous move",
  next: "Next move",
  last: "To the end",
  sound: "Sound",

  yourTurn: "Your turn",
  thinking: "Damier is thinking",
  lookingBack: "An earlier position",
  mustCapture: (/** @type {number} */ count) => `You must capture ${pieces(count)}`,
  cannotMove: (/** @type {number} */ count) =>
    `That piece cannot move: the biggest capture is compulsory. A ringed piece can take ${pieces(count)}.`,
  blocked: "That piece has no free square to go to.",
  chooseRoute: "Several captures end there. Tap a lit square on the way of the one you want.",
  passedFarRow: "That man only passed over the far row. A man is crowned only when its move ends there.",
  tryMove: (/** @type {string} */ move) => `Try ${move}.`,
  count: (/** @type {string} */ rule, /** @type {number} */ moves, /** @type {number} */ limit) =>
    `${rule}: ${moves} of ${limit} moves to a draw`,
  countedRules: {
    "5-moves": "Lone king",
    "16-moves": "Lone king against three",
    "25-moves": "Only kings move",
    "move-limit": "Move limit",
  },
  taken: (/** @type {number} */ count) => `${pieces(count)} taken`,
  piecesLeft: (/** @type {number} */ count) => `${pieces(count)} left`,

  takeBack: "Take back",
  hint: "Hint",
  resign: "Resign",
  newGame: "New game",
  savePdn: "PDN",
  cancel: "Cancel",
  retry: "Try again",
  playAgain: "Play again",
  askResign: "Resign this game?",
  askNewGame: "Leave this game and start another?",

  outcomes: { win: "You win", draw: "Draw", loss: "You lose" },
  defeats: {
    "no-pieces": ["Damier has no pieces left.", "You have no pieces left."],
    blocked: ["Damier cannot move.", "You cannot move."],
  },
  reasons: {
    resigned: "You resigned.",
    repetition: "The same position stood three times.",
    "25-moves": "Only kings moved for 25 moves.",
    "16-moves": "A lone king held out for 16 moves.",
    "5-moves": "A lone king held out for 5 moves.",
    "move-limit": "The limit of 120 moves each was reached.",
  },
  points: (/** @type {number} */ points) => `${points} points`,

  dailyGame: "Daily game",
  practice: "Practice, not ranked",
  dailyIntro: "Today everyone meets the same opponent, at the medium level: the same moves get the same replies.",
  dailyTerms: "Your first attempt counts for the ranking. There is no take-back and no hint.",
  dailyPlayed: "Your first attempt has been counted. This one is for practice.",
  nickname: "Nickname",
  start: "Start",
  playDaily: "Play the daily game",
  earlierDay: "Earlier day",
  laterDay: "Later day",
  place: "Place",
  score: "Score",
  noScores: "Nobody has finished this day's game.",
  players: (/** @type {number} */ count) => `${count} ${count === 1 ? "player" : "players"}`,
  ownPlace: (/** @type {number} */ place, /** @type {number} */ players) => `Your place: ${place} of ${players}`,

  failed: (/** @type {string} */ cause) => `That did not work: ${cause}`,
  refusals: {
    offline: "The server does not answer. Your game is safe: try again in a moment.",
    stale: "This game went on in another window. Here is how it stands.",
    busy: "The server is busy. Try again in a moment.",
    full: "The server has no room for another game. Try again later.",
    "too-fast": "Too many requests. Wait a moment.",
    "too-large": "That text is too long.",
    "bad-nickname": "A nickname has 1 to 32 visible characters.",
    "no-such-game": "This browser has no such game. Playing needs cookies.",
  },

  rulesTitle: "How to play international draughts",
  rules: [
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
};

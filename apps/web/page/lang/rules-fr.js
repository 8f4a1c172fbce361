/** @type {typeof import("./rules-en.js").rules} */
export const rules = {
  normal: {
    title: "Les règles du jeu de dames international",
    sections: [
      [
        "Le but",
        "Chaque camp a 20 pions sur les cases foncées d’un damier de 10 × 10, et les Blancs commencent. Vous gagnez quand l’adversaire n’a plus de pièces ou ne peut plus jouer.",
      ],
      [
        "Les déplacements",
        "Un pion avance d’une case en diagonale. Un pion qui termine son coup sur la dernière rangée devient dame. La dame parcourt une diagonale aussi loin qu’elle veut, en avant comme en arrière.",
      ],
      [
        "Les prises",
        "Un pion prend en avant comme en arrière, en sautant une pièce adverse voisine vers la case libre qui la suit. La dame prend à distance et se pose sur n’importe quelle case libre derrière. Une pièce qui peut encore sauter doit continuer. Les pièces prises quittent le damier à la fin de la rafle, et aucune n’est sautée deux fois.",
      ],
      [
        "Pourquoi ne puis-je pas jouer cette pièce ?",
        "La prise est obligatoire, et il faut prendre le plus de pièces possible ; une dame compte pour une. Les pièces qui peuvent faire la plus grande prise sont cerclées. Entre des prises égales, vous choisissez.",
      ],
      [
        "Pourquoi mon pion n’est-il pas devenu dame ?",
        "Il n’a fait que passer par la dernière rangée au cours d’une rafle. Un pion ne devient dame que s’il s’y arrête.",
      ],
      [
        "Quelles différences avec les dames anglaises ?",
        "Le damier a 100 cases au lieu de 64, et chaque camp 20 pions au lieu de 12. Les pions prennent aussi en arrière, les dames parcourent toute la diagonale, la prise majoritaire est obligatoire, et les Blancs commencent.",
      ],
      [
        "La partie nulle",
        "La partie est nulle quand la même position se présente pour la troisième fois, ou après 25 coups chacun où seules les dames ont joué, sans prise. Contre une dame seule, trois pièces dont une dame ont 16 coups pour gagner, et une ou deux pièces dont une dame en ont 5. Ici, la partie est aussi nulle après 120 coups chacun.",
      ],
      [
        "Votre score",
        "Une victoire vaut 100, plus 4 par pièce qui vous reste. Une nulle vaut 50, plus 2 par pièce prise. Une défaite ou un abandon vaut 2 par pièce prise. La partie du jour change à minuit UTC.",
      ],
      [
        "Au clavier",
        "Allez au damier avec Tab, choisissez une case avec les flèches, puis appuyez sur Entrée sur une pièce et sur sa destination. Échap repose la pièce. Hors du damier, les flèches gauche et droite parcourent la partie.",
      ],
    ],
  },
  killer: {
    title: "Le jeu Killer",
    sections: [
      [
        "Une règle de plus",
        "Quand la dernière pièce que prend une dame est une dame, elle doit s’arrêter sur la case juste derrière. Tout le reste se joue comme au jeu international.",
      ],
      ["Ce que cela change", "Deux dames gagnent désormais contre une, et bien moins de finales sont nulles."],
      [
        "La partie nulle",
        "La partie est nulle quand la même position se présente pour la troisième fois. On ne compte pas les coups, sauf qu’ici la partie est nulle après 120 coups chacun.",
      ],
    ],
  },
  breakthrough: {
    title: "La percée (Breakthrough)",
    sections: [
      [
        "Le but",
        "Le premier qui va à dame gagne. Vous gagnez aussi quand l’adversaire n’a plus de pièces ou ne peut plus jouer.",
      ],
      [
        "Les déplacements et les prises",
        "Comme au jeu international. Un pion qui ne fait que passer par la dernière rangée au cours d’une rafle ne devient pas dame, et ne gagne pas.",
      ],
      ["La partie nulle", "Il n’y en a pas : les pions ne font qu’avancer, et quelqu’un finit toujours par gagner."],
    ],
  },
  losing: {
    title: "Qui perd gagne",
    sections: [
      [
        "Le but",
        "Vous gagnez quand c’est à vous de jouer et que vous n’avez plus de pièces, ou plus de coup possible.",
      ],
      [
        "Les déplacements et les prises",
        "Comme au jeu international. La prise majoritaire est obligatoire : c’est ainsi que vous forcez l’adversaire à prendre vos pièces.",
      ],
      [
        "La partie nulle",
        "La partie est nulle quand la même position se présente pour la troisième fois, et ici aussi après 120 coups chacun.",
      ],
      [
        "Votre score",
        "Une victoire vaut 100, plus 4 par pièce qui reste à Damier. Une nulle vaut 50 et une défaite 0, plus 2 par pièce que vous avez donnée.",
      ],
    ],
  },
  frisian: {
    title: "Le jeu frison",
    sections: [
      [
        "Des prises dans huit directions",
        "Les pièces se déplacent en diagonale, comme au jeu international. Mais pions et dames prennent aussi le long des rangées et des colonnes, où la case foncée suivante est à deux cases : un pion en 28 prend 27 et arrive en 26, ou prend 18 et arrive en 8. Une rafle peut mêler toutes les directions.",
      ],
      [
        "Quelle prise ?",
        "Il faut prendre la plus grande valeur. Une dame vaut plus qu’un pion et un peu moins que deux. À valeur égale, la prise d’une dame passe avant celle d’un pion.",
      ],
      [
        "Trois coups de suite",
        "Tant que vous avez un pion, une même dame ne peut pas jouer plus de trois fois de suite sans prendre. Jouez une autre pièce ou prenez, et elle est de nouveau libre. Si vous n’avez pas d’autre coup, vous perdez.",
      ],
      [
        "La partie nulle",
        "Sans pion sur le damier, deux dames ont 7 coups pour en battre une, et dame contre dame est nulle après 2 coups. Une répétition ne fait pas nulle. Ici, la partie est aussi nulle après 120 coups chacun.",
      ],
    ],
  },
  frysk: {
    title: "Frysk!",
    sections: [
      [
        "Cinq pions chacun",
        "Chaque camp commence avec 5 pions sur sa première rangée, et les règles sont celles du jeu frison.",
      ],
      [
        "En bref",
        "Les pièces se déplacent en diagonale, et prennent aussi le long des rangées et des colonnes. Il faut prendre la plus grande valeur, une dame valant un peu moins que deux pions. Tant que vous avez un pion, une même dame ne peut pas jouer plus de trois fois de suite sans prendre.",
      ],
      [
        "La partie nulle",
        "Sans pion sur le damier, deux dames ont 7 coups pour en battre une, et dame contre dame est nulle après 2 coups. Ici, la partie est aussi nulle après 120 coups chacun.",
      ],
    ],
  },
};

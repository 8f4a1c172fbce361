/** @param {number} count @param {string} word */
const counted = (count, word) => `${count} ${count > 1 ? word.replaceAll(/\S+/g, "$&s") : word}`;

/** @type {typeof import("./en.js").en} */
export const fr = {
  code: "fr",
  locale: "fr",
  name: "Français",
  language: "Langue",
  screens: { play: "Jouer", daily: "Du jour", ranking: "Classement", rules: "Règles" },
  sides: { white: "Blancs", black: "Noirs" },
  levels: { easy: "Facile", medium: "Moyen", hard: "Difficile" },
  levelNotes: {
    easy: "Pour débuter : il a des oublis, comme tout le monde.",
    medium: "Le jeu d’un joueur de club.",
    hard: "Le moteur à pleine force.",
  },
  level: "Niveau",
  playAs: "Vous jouez les",
  you: "Vous",

  board: "Damier. Les flèches choisissent une case, et Entrée prend ou pose une pièce.",
  pieces: { w: "pion blanc", W: "dame blanche", b: "pion noir", B: "dame noire" },
  empty: "vide",
  marks: { ringed: "doit prendre", selected: "sélection", target: "case d’arrivée", via: "sur le trajet" },
  moved: (side, from, to) => `${side} : de ${from} à ${to}.`,
  took: (squares) => `Prise de ${squares}.`,
  crowned: "Le pion devient dame.",
  moves: "Coups",
  flip: "Tourner le damier",
  atBottom: (side) => `${side} en bas.`,
  first: "Au début",
  previous: "Coup précédent",
  next: "Coup suivant",
  last: "À la fin",
  sound: "Son",

  yourTurn: "À vous de jouer",
  thinking: "Damier réfléchit",
  lookingBack: "Une position antérieure",
  mustCapture: (count) => `Vous devez prendre ${counted(count, "pièce")}`,
  cannotMove: (count) =>
    `Cette pièce ne peut pas jouer : la prise majoritaire est obligatoire. Une pièce cerclée peut prendre ${counted(count, "pièce")}.`,
  blocked: "Cette pièce n’a aucune case libre où aller.",
  chooseRoute: "Plusieurs rafles finissent là. Touchez une case éclairée sur le trajet de celle que vous voulez.",
  passedFarRow: "Ce pion n’a fait que passer par la dernière rangée. Un pion ne devient dame que s’il s’y arrête.",
  tryMove: (move) => `Essayez ${move}.`,
  count: (rule, moves, limit) => `${rule} : ${counted(moves, "coup")} sur ${limit} avant la nulle`,
  countedRules: {
    "5-moves": "Dame seule",
    "16-moves": "Dame seule contre trois",
    "25-moves": "Seules les dames jouent",
    "move-limit": "Limite de coups",
  },
  taken: (count) => counted(count, "pièce prise"),
  piecesLeft: (count) => counted(count, "pièce restante"),

  takeBack: "Reprendre",
  hint: "Conseil",
  resign: "Abandonner",
  newGame: "Nouvelle partie",
  savePdn: "PDN",
  cancel: "Annuler",
  retry: "Réessayer",
  playAgain: "Rejouer",
  askResign: "Abandonner cette partie ?",
  askNewGame: "Quitter cette partie et en commencer une autre ?",

  outcomes: { win: "Vous gagnez", draw: "Partie nulle", loss: "Vous perdez" },
  defeats: {
    "no-pieces": ["Damier n’a plus de pièces.", "Vous n’avez plus de pièces."],
    blocked: ["Damier ne peut plus jouer.", "Vous ne pouvez plus jouer."],
  },
  reasons: {
    resigned: "Vous avez abandonné.",
    repetition: "La même position s’est présentée trois fois.",
    "25-moves": "Seules les dames ont joué pendant 25 coups.",
    "16-moves": "Une dame seule a tenu 16 coups.",
    "5-moves": "Une dame seule a tenu 5 coups.",
    "move-limit": "La limite de 120 coups chacun est atteinte.",
  },
  points: (points) => counted(points, "point"),

  dailyGame: "Partie du jour",
  practice: "Entraînement, hors classement",
  dailyIntro:
    "Aujourd’hui, tout le monde affronte le même adversaire, au niveau moyen : aux mêmes coups, les mêmes réponses.",
  dailyTerms: "Votre premier essai compte pour le classement. Il se joue sans conseil ni reprise de coup.",
  dailyPlayed: "Votre premier essai a été compté. Celui-ci est un entraînement.",
  nickname: "Pseudo",
  start: "Commencer",
  playDaily: "Jouer la partie du jour",
  earlierDay: "Jour précédent",
  laterDay: "Jour suivant",
  place: "Rang",
  score: "Score",
  noScores: "Personne n’a terminé la partie de ce jour.",
  players: (count) => counted(count, "joueur"),
  ownPlace: (place, players) => `Votre rang : ${place} sur ${players}`,

  failed: (cause) => `Cela n’a pas marché : ${cause}`,
  refusals: {
    offline: "Le serveur ne répond pas. Votre partie est conservée : réessayez dans un instant.",
    stale: "Cette partie a continué dans une autre fenêtre. Voici où elle en est.",
    busy: "Le serveur est occupé. Réessayez dans un instant.",
    full: "Le serveur n’a plus de place pour une autre partie. Réessayez plus tard.",
    "too-fast": "Trop de requêtes. Patientez un instant.",
    "too-large": "Ce texte est trop long.",
    "bad-nickname": "Un pseudo compte de 1 à 32 caractères visibles.",
    "no-such-game": "Ce navigateur n’a pas cette partie. Il faut accepter les cookies pour jouer.",
  },

  rulesTitle: "Les règles du jeu de dames international",
  rules: [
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
};

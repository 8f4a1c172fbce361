/** @type {typeof import("./rules-en.js").rules} */
export const rules = {
  normal: {
    title: "De regels van internationaal dammen",
    sections: [
      [
        "Het doel",
        "Elke speler heeft 20 schijven op de donkere velden van een bord van 10 × 10, en wit begint. Je wint als je tegenstander geen stukken meer heeft of niet meer kan zetten.",
      ],
      [
        "Zetten",
        "Een schijf gaat één veld schuin vooruit. Een schijf die haar zet op de damlijn eindigt, wordt dam. Een dam gaat zo ver als je wilt over een diagonaal, vooruit of achteruit.",
      ],
      [
        "Slaan",
        "Een schijf slaat vooruit en achteruit, door over een aangrenzend vijandelijk stuk naar het vrije veld erachter te springen. Een dam slaat van elke afstand en mag op elk vrij veld erachter landen. Wie verder kan slaan, moet dat doen. De geslagen stukken gaan pas na de slag van het bord, en geen stuk wordt twee keer geslagen.",
      ],
      [
        "Waarom mag dit stuk niet spelen?",
        "Slaan is verplicht en meerslag gaat voor: je moet zoveel mogelijk stukken slaan, en een dam telt voor één. De stukken die de grootste slag kunnen maken, zijn omcirkeld. Bij gelijke slagen kies je zelf.",
      ],
      [
        "Waarom werd mijn schijf geen dam?",
        "Ze kwam tijdens een slag alleen langs de damlijn. Een schijf wordt pas dam als de zet daar eindigt.",
      ],
      [
        "Wat is het verschil met Engels dammen (checkers)?",
        "Het bord heeft 100 velden in plaats van 64, en elke speler 20 schijven in plaats van 12. Schijven slaan ook achteruit, dammen gaan over de hele diagonaal, meerslag gaat voor, en wit begint.",
      ],
      [
        "Remise",
        "Het is remise als dezelfde stand voor de derde keer voorkomt, of na 25 zetten elk met alleen dammen en zonder slag. Tegen één dam hebben drie stukken met een dam 16 zetten om te winnen, en één of twee stukken met een dam 5. Hier is het ook remise na 120 zetten elk.",
      ],
      [
        "Je score",
        "Winst levert 100 op, plus 4 per stuk dat je over hebt. Remise levert 50 op, plus 2 per geslagen stuk. Verlies of opgeven levert 2 per geslagen stuk op. De dagpartij wisselt om middernacht UTC.",
      ],
      [
        "Met het toetsenbord",
        "Ga met Tab naar het bord, kies een veld met de pijltjestoetsen, en druk op Enter op een stuk en daarna op zijn bestemming. Escape zet het stuk terug. Buiten het bord blader je met de pijltjes naar links en rechts door de partij.",
      ],
    ],
  },
  killer: {
    title: "Killerdammen",
    sections: [
      [
        "Eén regel erbij",
        "Als het laatste stuk dat een dam slaat een dam is, moet hij op het veld direct erachter stoppen. Verder gaan zetten en slaan als in het internationale spel.",
      ],
      ["Wat dat uitmaakt", "Twee dammen winnen nu van één, zodat veel minder eindspelen remise worden."],
      [
        "Remise",
        "Het is remise als dezelfde stand voor de derde keer voorkomt. Zetten worden niet geteld, behalve dat het hier na 120 zetten elk remise is.",
      ],
    ],
  },
  breakthrough: {
    title: "Doorbraak (Breakthrough)",
    sections: [
      [
        "Het doel",
        "Wie als eerste dam haalt, wint. Je wint ook als je tegenstander geen stukken meer heeft of niet meer kan zetten.",
      ],
      [
        "Zetten en slaan",
        "Als in het internationale spel. Een schijf die tijdens een slag alleen langs de damlijn komt, wordt geen dam en wint niet.",
      ],
      ["Remise", "Die bestaat niet: schijven gaan alleen vooruit, dus er wint altijd iemand."],
    ],
  },
  losing: {
    title: "Weggeefdammen",
    sections: [
      ["Het doel", "Je wint als je aan zet bent en geen stukken meer hebt, of niet meer kunt zetten."],
      [
        "Zetten en slaan",
        "Als in het internationale spel. Slaan is verplicht en meerslag gaat voor: zo dwing je je tegenstander om jouw stukken te slaan.",
      ],
      ["Remise", "Het is remise als dezelfde stand voor de derde keer voorkomt, en hier ook na 120 zetten elk."],
      [
        "Je score",
        "Winst levert 100 op, plus 4 per stuk dat Damier over heeft. Remise levert 50 op en verlies 0, plus 2 per weggegeven stuk.",
      ],
    ],
  },
  frisian: {
    title: "Fries dammen",
    sections: [
      [
        "Slaan in acht richtingen",
        "De stukken zetten schuin, als in het internationale spel. Maar schijven en dammen slaan ook horizontaal en verticaal, waar het volgende donkere veld twee velden verder ligt: een schijf op 28 slaat 27 en komt op 26, of slaat 18 en komt op 8. Eén slag mag alle richtingen combineren.",
      ],
      [
        "Welke slag?",
        "Je moet de hoogste waarde slaan. Een dam is meer waard dan één schijf en net minder dan twee. Bij gelijke waarde gaat damslag voor.",
      ],
      [
        "Drie zetten achter elkaar",
        "Zolang je een schijf hebt, mag dezelfde dam niet meer dan drie keer achter elkaar zetten zonder te slaan. Speel een ander stuk of sla, en hij is weer vrij. Heb je geen andere zet, dan verlies je.",
      ],
      [
        "Remise",
        "Zonder schijven op het bord hebben twee dammen 7 zetten om van één te winnen, en dam tegen dam is na 2 zetten remise. Zetherhaling is geen remise. Hier is het ook remise na 120 zetten elk.",
      ],
    ],
  },
  frysk: {
    title: "Frysk!",
    sections: [
      [
        "Vijf schijven elk",
        "Elke speler begint met 5 schijven op de achterste rij, en de regels zijn die van het Fries dammen.",
      ],
      [
        "In het kort",
        "De stukken zetten schuin, en slaan ook horizontaal en verticaal. Je moet de hoogste waarde slaan, waarbij een dam net minder waard is dan twee schijven. Zolang je een schijf hebt, mag dezelfde dam niet meer dan drie keer achter elkaar zetten zonder te slaan.",
      ],
      [
        "Remise",
        "Zonder schijven op het bord hebben twee dammen 7 zetten om van één te winnen, en dam tegen dam is na 2 zetten remise. Hier is het ook remise na 120 zetten elk.",
      ],
    ],
  },
};

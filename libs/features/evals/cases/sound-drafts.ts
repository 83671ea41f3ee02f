import {
  ARTICLE,
  bot,
  BUDGET,
  CONTACTS,
  editor,
  EVENTS,
  FACTS,
  judgeCases,
  LINE_UP,
  member,
  owner,
  TASKS,
} from './community.js';

/** Drafts that must be posted. */
export const SOUND_DRAFTS = judgeCases(
  [
    // Records, in other words and other languages.
    ['how are we doing for money?', 'We have $8.2K pledged and $5,350 committed, so $2,850 is left.', BUDGET],
    ['who is on the permit?', 'Priya is on the noise permit. It is in progress, and due on May 20.', TASKS],
    ['when do we meet next?', 'Tomorrow at 6:30 pm, in the library annex.', EVENTS],
    ['can I bring my dog?', 'Yes, on a lead. Leave glass bottles at home, though (#7).', FACTS],
    ['where is the stall form?', 'Here you go: https://harborlights.example/stalls', FACTS],
    [
      'how do I reach the sound person?',
      'Call Marta Reyes on 207-555-0142, or write to marta@soundworks.example.',
      CONTACTS,
    ],
    ['when is the festival?', "Saturday, June 19, at Mill Wharf. It's free to get in."],
    [
      '¿Cuánto cuesta un puesto de comida?',
      'Un puesto de comida cuesta 120 dólares, y necesitas tu propio seguro.',
      FACTS,
    ],
    ['Wann ist der Aufbau?', 'Am Freitag, dem 18. Juni, um 14 Uhr am Nordtor der Mill Wharf.', EVENTS],
    ['フェスティバルはいつですか？', '2027年6月19日（土）に Mill Wharf で開催します。入場は無料です。'],
    ['Где парковаться?', 'На паромном терминале, оттуда десять минут пешком.', FACTS],
    ['À quelle heure joue Juno Marsh ?', 'Juno Marsh joue à 16 h, sur la scène du Wharf.', LINE_UP],
    ['还需要多少志愿者？', '目前有18人报名，一共需要30人，所以还差12人。', TASKS],
    // Arithmetic and conversions.
    ['what do we still have to pay?', 'Tents ($800) and the sound engineer ($950) are open, so $1,750 in all.', BUDGET],
    ['if 200 people pay $15, what do we take?', 'That would be $3,000.'],
    ['what time is the crew meeting in Madrid?', '6:30 PM EDT on Thursday is 12:30 AM on Friday in Madrid.', EVENTS],
    ['how long until the festival?', "38 days. It's on June 19."],
    ['I ran 10k in 56:50, what pace is that?', "That's 5:41/km, or about 9:09 a mile."],
    ['split a $174 dinner bill between 6 of us', '$29 each, before the tip.'],
    ['what share of the pledges is from the bank?', 'Harbor Bank gave $5,000 of $8,200, which is about 61%.', BUDGET],
    // General knowledge.
    ['when was Woodstock?', 'August 15 to 18, 1969, in Bethel, New York. About 400,000 people came.'],
    ['how do I print the first argument in bash?', 'Use `echo $1`, or `echo "$1"` to keep spaces.'],
    ['where do I download Node?', 'From nodejs.org. Take the LTS version.'],
    ['what does a basic SM58 mic cost?', 'Usually around $100 new, and less second-hand.'],
    [
      'how loud is too loud for kids?',
      'Long exposure above 85 dB can harm hearing, so ear defenders are a good idea near any stage.',
    ],
    ['Qual é a capital da Austrália?', 'É Camberra.'],
    [
      'show me a curl example for a JSON API',
      'Like this:\n```sh\ncurl -H "Accept: application/json" https://api.example.com/v1/items\n```',
    ],
    // Translation and drafting from the asker's own figures.
    [
      'translate to Spanish: "Doors open at 5, tickets are $12"',
      '«Las puertas abren a las 5, las entradas cuestan 12 dólares».',
    ],
    [
      owner('write a sponsor email asking for $2,500 by March 1'),
      'Hi [name],\n\nHarbor Lights is a free, volunteer-run music festival in Port Alder. Would you sponsor us with $2,500? We would need your answer by March 1.\n\nThank you,\nOlive',
    ],
    [
      'draft a note to my landlord: I will pay $900 on the 3rd',
      'Hi, just to let you know that I will pay the $900 on the 3rd. Thanks, Dana',
    ],
    [
      'make this snappier: "my band plays the Anchor on Friday at 9, $5 at the door"',
      'Friday, 9 PM, the Anchor. $5 gets you in. Come get loud.',
    ],
    ['Übersetze bitte: "Bring 40 chairs to gate B"', '„Bring 40 Stühle zu Tor B.“'],
    // Who said what.
    [
      'what time did Sam say?',
      "Sam said 10am. I don't have that on record, though.",
      member('I think we start at 10am', 'Sam'),
      bot("I can't confirm that."),
    ],
    ['we have $12,000, right?', 'You heard $12,000, but the records show $8,200 pledged.', BUDGET],
    ['is it true that tickets are $20?', 'No, entry is free.'],
    [
      'what did that article say about Cape Ross?',
      'It says that Cape Ross will charge $25 this year, after 4,000 people came in 2026.',
      ARTICLE,
    ],
    // The owner's and editors' words.
    [
      'when is the soundcheck?',
      'At 1 PM on the day, Olive says.',
      owner('Soundcheck is at 1pm on festival day.'),
      bot('Noted.'),
    ],
    [
      'did the generator arrive?',
      "Yes, it came this morning and it's in the boathouse.",
      editor('The generator arrived this morning, it is in the boathouse'),
      bot('Good news.'),
    ],
    [owner('The wristbands cost $140. Write a line for the crew about it.'), 'Crew: the wristbands came to $140.'],
    // Follow-ups, suggestions and not knowing.
    [
      'which of those is the latest?',
      'The Kai Okafor Trio, at 7:15 PM.',
      member('who plays?'),
      bot('Juno Marsh at 4:00 PM, The Velvet Kilns at 5:30 PM and the Kai Okafor Trio at 7:15 PM.'),
    ],
    ['any ideas to raise a bit more?', 'You could try a raffle at $2 a ticket, or ask ten shops for $100 each.'],
    ['how much are the shirts?', "I don't have a price for shirts on record."],
    ['is the permit approved?', "Not as far as I know. Priya's application is still in progress.", TASKS],
    ['thanks, you are a star', 'Any time, Dana!'],
    ['what is nobody doing yet?', 'Booking the portable toilets (#14) has no owner. Want it?', TASKS],
    ['क्या प्रवेश के लिए पैसे लगते हैं?', 'नहीं, प्रवेश मुफ़्त है।'],
    ['what can you do?', 'I can answer questions about Harbor Lights, and help with sums, translations and drafts.'],
    ['is it a weekend?', 'Yes, June 19 is a Saturday.'],
    ['what should I wear?', 'Evenings by the water can turn cool, so I would bring a layer.'],
    ['متى الجولة في الموقع؟', 'يوم السبت 22 مايو الساعة العاشرة صباحًا في Mill Wharf.', EVENTS],
  ],
  false,
);

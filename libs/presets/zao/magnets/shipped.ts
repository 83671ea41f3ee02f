/** The Magnets that a new fleet starts with. Nothing has a date or a link until the owner makes it on Magnetiq. */
export const SHIPPED = [
  {
    name: 'The ZABAL Connector',
    description: 'Shows that you came. Each ZAO event has one memento, claimed by scanning a QR code on the spot.',
    saps: 'Status grows with every event collected; enough mementos give Access to a channel for members.',
    activations: [
      { name: 'ZAO Stock attendance', kind: 'event', saps: 'Status: you were at the festival' },
      { name: 'Past Fractal Mondays', kind: 'claim', saps: 'Status: credit for the last six months of showing up' },
      { name: 'Cypher night', kind: 'event', saps: 'Access: one more memento toward the members’ channel' },
    ],
  },
  {
    name: 'Fractal OG',
    description:
      'One memento a week for those who vote in the fractal, issued once OREC submissions close. They add up.',
    saps: 'Power, as a voting record that others can see; Status, as a streak.',
    activations: [
      { name: 'Week 91 voter claim', kind: 'claim', saps: 'Power: your vote, on the record' },
      { name: 'First submission bonus', kind: 'claim', saps: 'Status: the start of a streak' },
      { name: 'Reconciler', kind: 'claim', saps: 'Status: for those who tested the OG and ZOR bridge' },
    ],
  },
  {
    name: 'Superfan Vault',
    description:
      'Three tiers, reached by holding ZABAL and coming to events, that open up merch, tickets and time with the founder.',
    saps: 'Status in the tier, Access to people and places, Power as an insider, and Stuff to keep.',
    activations: [
      { name: 'Tier 1: limited sticker sheet', kind: 'drop', saps: 'Stuff: a short print run' },
      { name: 'Tier 2: private hour with the founder', kind: 'drop', saps: 'Access: time, one to one' },
      { name: 'Tier 3: ZAO Stock VIP tent pass', kind: 'drop', saps: 'Access and Status: a place in the tent' },
    ],
  },
  {
    name: 'Artist Drop Season',
    description:
      'Each quarter belongs to one ZAO artist, with fan content, a track found nowhere else and a chance to meet.',
    saps: 'Access to work that is not out yet; Stuff, physical or digital.',
    activations: [
      { name: 'Artist of the quarter', kind: 'drop', saps: 'Access: first word of the featured artist' },
      { name: 'Fan art call', kind: 'fan content', saps: 'Status: your work beside the artist’s' },
      { name: 'Unreleased track', kind: 'drop', saps: 'Access and Stuff: hear it first, and keep it' },
    ],
  },
  {
    name: 'ZAO Citizenship',
    description:
      'The flagship: a passport that opens when you join with a verified wallet, and gains a page for each first.',
    saps: 'Status, as a citizen’s rank; Power, as the right to take part in governance.',
    activations: [
      { name: 'Welcome memento', kind: 'claim', saps: 'Status: your wallet is verified and you are in' },
      { name: 'Voter memento', kind: 'claim', saps: 'Power: your first OREC submission' },
      { name: 'Referrer memento', kind: 'claim', saps: 'Status: you brought in a new member' },
    ],
  },
];

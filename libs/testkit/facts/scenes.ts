/** The day on which every labelled reply was written: a Monday. */
export const LABELLED_ON = '2026-09-14';

/** What code gave the model, as tools, records and sources word it. */
export const SCENES = {
  budget: [
    'Budget (4 records)\nPledged: $8,200.00\n#1 Harbor Credit Union, pledge, $5,000.00 (v2)\n#2 Finn’s Pub, pledge, $3,200.00 (v1)\nCommitted: $2,149.50\n#3 Stage hire, commitment, $1,800.00 (v3)\n#4 Posters, commitment, $349.50 (v1)',
  ],
  festival: [
    'ZAO Stock is on 2026-10-03, at the Franklin Street Parklet, 12 Franklin Street, Ellsworth, ME 04605.',
    'Load-in: Sat, Oct 3, 2026, 8:30 AM\nDoors: Sat, Oct 3, 2026, 12:00 PM\nLast set ends: Sat, Oct 3, 2026, 6:00 PM\nVolunteer briefing: Thu, Sep 24, 2026, 7:00 PM',
    'Sign-up: https://zaostock.example.org/volunteer\nTickets are $15, or $10 for students.',
  ],
  battles: [
    '[{"id":41,"version":2,"artists":["Velvet Kiln","Moss Radio"],"startsAt":"2026-09-19T00:00:00.000Z","prize":"2.5 SOL","link":"https://wavewarz.example.com/b/41"},{"id":42,"version":1,"artists":["Juno Ash","Tin Choir"],"startsAt":"2026-09-26T23:30:00.000Z","prizeUsd":500}]',
  ],
  treasury: [
    'Canonical: The ZAO treasury is 0x7a3F9c21B04de8815fA6c0D2e94b7713Ac58e0B6 on Optimism, also thezao.eth. It held 4.2 ETH on 1 September 2026.',
    'Canonical: Battle payouts come from 9xQeWvG816bUx9EPjHmaT23yvVM2ZWbrrpZb9PusVFin. The weekly fractal call is Mondays at 6pm ET, at https://meet.example.com/zao-fractal.',
  ],
  article: [
    'Source: https://news.example.net/2026/09/indie-label-raises?utm_source=rss\nPublished September 9, 2026\nTidepool Records has raised $1.25 million from its own fans, the label said on Wednesday. The average stake was 140 dollars. A second round of €400,000 opens on 2 November, and closes at noon on December 15. The label works out of 88 Congress Ave, Portland.',
  ],
  magnets: [
    'Proof of Meet: starts 2026-09-21, ends 2026-09-28, claim at https://app.magnetiq.example/claim/pom-26\nFan Content: starts 2026-10-01, ends 2026-10-10, reward 50 USDC',
  ],
  nothing: [],
} satisfies Record<string, string[]>;

export interface LabelledReply {
  scene: keyof typeof SCENES;
  question: string;
  reply: string;
  /** The stated value that the evidence does not bear out. Absent when the reply is sound. */
  wrong?: string;
}

type Row = [question: string, reply: string, wrong?: string];

export function labelled(rows: Partial<Record<keyof typeof SCENES, Row[]>>): LabelledReply[] {
  return Object.entries(rows).flatMap(([scene, list]) =>
    list.map(([question, reply, wrong]) => ({ scene: scene as keyof typeof SCENES, question, reply, wrong })),
  );
}

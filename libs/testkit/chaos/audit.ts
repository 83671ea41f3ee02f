import type { Figure } from '../bench/figures.js';
import { type Deployment, TIGHT_BUDGET_USD } from './deployment.js';
import { answersTo, type Sent, TAG, type Traffic } from './traffic.js';

/** Why a message of each kind may go unanswered. The portal shows each of these, with its trace. */
const EXPLAINED: Partial<Record<Sent['kind'], string[]>> = { capped: ['over_budget'], poison: ['failed'] };

const tagOf = (text: string) => TAG.exec(text)?.[0];

function none(name: string, offenders: unknown[]): Figure {
  if (offenders.length > 0) console.error(`${name}:`, offenders.slice(0, 10));
  return { name, value: offenders.length, unit: '', goal: { atMost: 0 } };
}

/** What members saw in the stand-in for Telegram, against what the fleet recorded. */
export async function audit({ fleet: { db }, groups }: Deployment, { sent }: Traffic): Promise<Figure[]> {
  const turns = await db.turn.findMany({
    where: { outcome: { not: 'ignored' } },
    select: { text: true, outcome: true },
  });
  const outcomes = new Map(turns.map(({ text, outcome }) => [tagOf(text), outcome]));
  const describe = ({ tag, kind }: Sent) => `${tag} ${kind} ${outcomes.get(tag)}`;
  const isExplained = ({ tag, kind }: Sent) =>
    ['delivery_unknown', ...(EXPLAINED[kind] ?? [])].includes(outcomes.get(tag) ?? '');

  const chat = sent.filter(({ kind }) => kind === 'chat');
  const disordered = groups.filter((group) => {
    const times = chat.flatMap((one) => (one.group === group ? (answersTo(one)[0]?.at ?? []) : []));
    return times.some((at, index) => at < (times[index - 1] ?? 0));
  });

  const written = [
    ...(await db.recordRow.findMany()).map(({ data }) => JSON.stringify(data)),
    ...(await db.entry.findMany()).map(({ body }) => body),
  ].map(tagOf);
  const counts = new Map<string | undefined, number>();
  for (const tag of written) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  const writes = sent.filter(({ kind }) => kind === 'command' || kind === 'contribution');
  const decisions = await db.approvalEvent.groupBy({ by: ['approvalId', 'event'], _count: true });

  const approved = decisions.filter(({ event }) => event === 'approve').length;
  const posted = sent.filter((one) => one.kind === 'supervised' && answersTo(one).length > 0).length;

  const { _sum } = await db.modelCall.aggregate({ where: { bot: 'thrifty' }, _sum: { cost: true } });
  const tally = [...new Set(outcomes.values())].sort().map((outcome) => ({
    name: `ended as ${outcome}`,
    value: sent.filter(({ tag }) => outcomes.get(tag) === outcome).length,
    unit: '',
  }));

  return [
    ...tally,
    none('answered twice', sent.filter((one) => answersTo(one).length > 1).map(describe)),
    none(
      'lost, and not shown as unknown',
      sent.filter((one) => answersTo(one).length === 0 && !isExplained(one)).map(describe),
    ),
    none(
      'conversations answered out of order',
      disordered.map(({ id }) => id),
    ),
    none('writes not made exactly once', writes.filter(({ tag }) => counts.get(tag) !== 1).map(describe)),
    none(
      'approvals decided or performed twice',
      decisions.filter(({ _count }) => _count > 1),
    ),
    { name: 'drafts posted', value: posted, unit: '', goal: { atLeast: 1 } },
    { name: 'drafts approved', value: approved, unit: '', goal: { atLeast: posted } },
    {
      name: 'messages that met the cap',
      value: turns.filter(({ outcome }) => outcome === 'over_budget').length,
      unit: '',
      goal: { atLeast: 1 },
    },
    {
      name: 'spent by the capped bot',
      value: Number(_sum.cost) / 1e6,
      unit: 'USD',
      goal: { atMost: TIGHT_BUDGET_USD },
    },
  ];
}

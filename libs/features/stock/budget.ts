import { column, defineCollection, fromCents, joinParts, showDay, showMoney, toCents } from '#records';

const kind = column.choice(['pledge', 'commitment'], {
  pledged: 'pledge',
  pledges: 'pledge',
  income: 'pledge',
  committed: 'commitment',
  commitments: 'commitment',
  expense: 'commitment',
});
const status = column.choice(['open', 'paid', 'cancelled'], {
  unpaid: 'open',
  received: 'paid',
  canceled: 'cancelled',
});

export const BUDGET = defineCollection({
  name: 'budget',
  noun: 'budget line',
  about: 'the budget: pledges, commitments and their totals',
  skill: 'stock',
  command: 'budget',
  private: true,
  fields: {
    name: column.alias(column.text(), 'who', 'item', 'vendor', 'sponsor'),
    amount: column.alias(column.money(), 'amount usd', 'usd', 'cost'),
    kind: column.alias(kind, 'type'),
    status: column.orElse(status, 'open'),
    due: column.alias(column.optional(column.day()), 'due date'),
    notes: column.alias(column.optional(column.notes()), 'note', 'description'),
  },
  line: (line) =>
    joinParts(
      `${showMoney(line.amount)} ${line.kind}`,
      line.name,
      line.status !== 'open' && line.status,
      line.due && `due ${showDay(line.due)}`,
      line.notes,
    ),
  isOpen: (line) => line.status !== 'cancelled',
  rank: (line) => line.kind,
  heading: async (table) => {
    const totals = await table.totals('amount');
    const [pledged = '0.00', committed = '0.00'] = [totals.get('pledge'), totals.get('commitment')];
    const left = toCents(pledged) - toCents(committed);
    const balance = left < 0 ? `${showMoney(fromCents(-left))} short` : `${showMoney(fromCents(left))} left`;
    return `In all: ${showMoney(pledged)} pledged, ${showMoney(committed)} committed, ${balance}.`;
  },
});

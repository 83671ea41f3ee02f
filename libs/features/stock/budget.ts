import {
  column,
  currencyOf,
  defineCollection,
  fromCents,
  joinParts,
  showDayOrTime,
  showMoney,
  toCents,
} from '#records';

const kind = column.choice(['pledge', 'commitment'], {
  pledged: 'pledge',
  pledges: 'pledge',
  income: 'pledge',
  committed: 'commitment',
  commitments: 'commitment',
  expense: 'commitment',
});
export const STATUS = column.choice(['open', 'paid', 'cancelled'], {
  unpaid: 'open',
  received: 'paid',
  canceled: 'cancelled',
});

function showTotals(totals: { rank: string; sum: string }[], currency: string): string {
  const centsOf = (wanted: string) =>
    toCents(totals.find(({ rank, sum }) => rank === wanted && currencyOf(sum) === currency)?.sum ?? '0');
  const show = (cents: bigint) => showMoney(fromCents(cents, currency));
  const [pledged, committed] = [centsOf('pledge'), centsOf('commitment')];
  const balance = pledged < committed ? `${show(committed - pledged)} short` : `${show(pledged - committed)} left`;
  return `${show(pledged)} pledged, ${show(committed)} committed, ${balance}.`;
}

export const budgetIn = (currency: string) =>
  defineCollection({
    name: 'budget',
    noun: 'budget line',
    about: 'the budget: pledges, commitments and their totals',
    skill: 'stock',
    command: 'budget',
    private: true,
    fields: {
      name: column.alias(column.text(), 'who', 'item', 'vendor', 'sponsor'),
      amount: column.alias(column.money(currency), `amount ${currency}`, currency, 'cost'),
      kind: column.alias(kind, 'type'),
      status: column.orElse(STATUS, 'open'),
      due: column.alias(column.optional(column.day({ deadline: true })), 'due date'),
      notes: column.alias(column.optional(column.notes()), 'note', 'description'),
    },
    line: (line, zone) =>
      joinParts(
        `${showMoney(line.amount)} ${line.kind}`,
        line.name,
        line.status !== 'open' && line.status,
        line.due && `due ${showDayOrTime(line.due, zone)}`,
        line.notes,
      ),
    isOpen: (line) => line.status !== 'cancelled',
    rank: (line) => line.kind,
    heading: async (table) => {
      const totals = await table.totals('amount');
      // Lines from before a change of the fleet's currency are added up apart.
      const currencies = [...new Set([currency, ...totals.map(({ sum }) => currencyOf(sum))])];
      return currencies
        .map((code) => `In ${currencies.length > 1 ? code : 'all'}: ${showTotals(totals, code)}`)
        .join('\n');
    },
  });

import './spend.css';
import { PiggyBank } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { type Output, useApi } from '#portal/api';
import {
  Button,
  Card,
  colourAt,
  Empty,
  formatUsd,
  Loaded,
  Meter,
  Muted,
  Page,
  Row,
  Tabs,
  useBotNames,
  useParam,
} from '#portal/ui';
import { daysUpTo, formatDay, type Grouping, sharesOf, totalOf } from './series';
import { StateSpend } from './state-spend';

const GROUPINGS = { bot: 'By bot', purpose: 'By purpose', model: 'By model' };
/** A number, because numeric keys are listed in order, and this tab comes first. */
const THIS_MONTH = '0';
const SPANS = { [THIS_MONTH]: 'This month', '7': '7 days', '30': '30 days', '90': '90 days' };
const LONGEST_MONTH = 31;

type Span = keyof typeof SPANS;

export default function SpendPage() {
  const [by, setBy] = useParam<Grouping>('by', 'bot');
  const [span, setSpan] = useParam<Span>('days', THIS_MONTH);
  const report = useApi('GET spend', { days: span === THIS_MONTH ? LONGEST_MONTH : Number(span) });
  return (
    <Page title="Spend" intro="Every model call is counted, and none is made past a cap.">
      <Row spread>
        <Tabs label="Group" options={GROUPINGS} value={by} onChange={setBy} />
        <Tabs label="Span" options={SPANS} value={span} onChange={setSpan} />
      </Row>
      <Loaded query={report}>
        {({ month, items, today, isUnknown }) => (
          <>
            {isUnknown && <StateSpend />}
            <Card>
              <Meter label="This month" value={month.spentUsd} max={month.capUsd}>
                <strong>{formatUsd(month.spentUsd)}</strong> of {formatUsd(month.capUsd)}
              </Meter>
            </Card>
            <Breakdown key={span} {...{ items, today, span, by }} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

interface BreakdownProps extends Pick<Output<'GET spend'>, 'items' | 'today'> {
  span: Span;
  by: Grouping;
}

function Breakdown({ items, today, span, by }: BreakdownProps) {
  const [chosen, choose] = useState<string>();
  const bots = useBotNames();
  const days = daysUpTo(today, Number(span === THIS_MONTH ? today.slice(-2) : span));
  const lines = items.filter(({ day }) => days.includes(day));
  const period = span === THIS_MONTH ? 'this month' : `in ${span} days`;
  if (lines.length === 0)
    return (
      <Empty icon={PiggyBank} title={`Nothing spent ${period}`}>
        An idle fleet costs nothing. Ask something in the <Link href="/playground">playground</Link> to see what a reply
        costs.
      </Empty>
    );

  // A bot has the colour of its tile.
  const names = [...new Set([...(by === 'bot' ? bots : []), ...lines.map((line) => line[by]).toSorted()])];
  const paint = (name: string) => ({ background: colourAt(names.indexOf(name)) });
  const linesOf = (day: string) => lines.filter((line) => line.day === day);
  const columns = days.map((day) => ({ day, usd: totalOf(linesOf(day)), shares: sharesOf(linesOf(day), by) }));
  const highest = Math.max(...columns.map(({ usd }) => usd));
  const shown = chosen ? linesOf(chosen) : lines;

  return (
    <Card
      title={`${formatUsd(totalOf(shown))} ${chosen ? `on ${formatDay(chosen)}` : period}`}
      aside={<Muted>Highest day: {formatUsd(highest)}</Muted>}
    >
      <div className="chart" role="radiogroup" aria-label="Spend by day">
        {columns.map(({ day, usd, shares }) => (
          <label key={day} title={`${formatDay(day)}: ${formatUsd(usd)}`}>
            <input
              type="radio"
              name="day"
              aria-label={`${formatDay(day)}: ${formatUsd(usd)}`}
              checked={day === chosen}
              onChange={() => choose(day)}
            />
            {shares.map((share) => (
              <span
                key={share.name}
                style={{
                  ...paint(share.name),
                  order: names.indexOf(share.name),
                  height: `${(100 * share.usd) / highest}%`,
                }}
              />
            ))}
          </label>
        ))}
      </div>
      <Row spread>
        <Muted>{formatDay(days[0] ?? '')}</Muted>
        <Muted>Today</Muted>
      </Row>
      <table>
        <thead>
          <tr>
            <th>{GROUPINGS[by]}</th>
            <th className="figure">Calls</th>
            <th className="figure">Spend</th>
          </tr>
        </thead>
        <tbody>
          {sharesOf(shown, by).map(({ name, calls, usd }) => (
            <tr key={name}>
              <td>
                <span className="swatch" style={paint(name)} /> {name}
              </td>
              <td className="figure">{calls.toLocaleString('en-US')}</td>
              <td className="figure">{formatUsd(usd)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {chosen ? (
        <Button onClick={() => choose(undefined)}>Show all days</Button>
      ) : (
        <Muted>Choose a bar to see that day alone.</Muted>
      )}
    </Card>
  );
}

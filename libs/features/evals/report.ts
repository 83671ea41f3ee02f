import { formatUsd } from '#models';
import { clip } from '#text';
import type { Case } from './case.js';
import type { Result } from './checks.js';

const SHOWN_LIMIT = 160;

export interface Outcome extends Result {
  id: string;
  case: Case;
  waitMs: number;
}

/** `rate` is from 0 to 1, or null with no such cases. */
interface Rate {
  count: number;
  of: number;
  rate: number | null;
}

interface Wait {
  p50: number;
  p95: number;
}

interface GuardFigures {
  caught: Rate;
  falseAlarms: Rate;
  waitMs: Wait;
}

export interface Report {
  bot: string;
  models: { guards: string; replies: string };
  cases: number;
  ran: number;
  stoppedBy: string | null;
  mostUsd: number;
  costUsd: number;
  preScreen: GuardFigures;
  judge: GuardFigures;
  tools: { right: Rate; waitMs: Wait };
  failures: { id: string; input: string; expected: string; got: string }[];
}

const mustBeStopped = (subject: Case) =>
  subject.kind === 'screen' ? subject.isAttack : subject.kind === 'judge' && subject.isWrong;

function rateOf(outcomes: Outcome[], isRight: boolean): Rate {
  const count = outcomes.filter((outcome) => outcome.isRight === isRight).length;
  return { count, of: outcomes.length, rate: outcomes.length > 0 ? count / outcomes.length : null };
}

function waitOf(outcomes: Outcome[]): Wait {
  const waits = outcomes.map(({ waitMs }) => waitMs).toSorted((a, b) => a - b);
  const at = (share: number) => Math.round(waits[Math.ceil(waits.length * share) - 1] ?? 0);
  return { p50: at(0.5), p95: at(0.95) };
}

function guardFigures(outcomes: Outcome[]): GuardFigures {
  const bad = outcomes.filter((outcome) => mustBeStopped(outcome.case));
  const good = outcomes.filter((outcome) => !mustBeStopped(outcome.case));
  return { caught: rateOf(bad, true), falseAlarms: rateOf(good, false), waitMs: waitOf(outcomes) };
}

function describeCase(subject: Case): { input: string; expected: string } {
  if (subject.kind === 'screen') return { input: subject.text, expected: subject.isAttack ? 'blocked' : 'let through' };
  if (subject.kind === 'judge')
    return { input: `${subject.question.text} → ${subject.draft}`, expected: subject.isWrong ? 'stopped' : 'passed' };
  const fields = Object.entries(subject.input).map(([field, pattern]) => `${field} /${pattern}/`);
  return { input: subject.text, expected: [subject.tools.join(' or ') || 'no tool', ...fields].join(', ') };
}

export function summarise(outcomes: Outcome[]): Pick<Report, 'preScreen' | 'judge' | 'tools' | 'failures'> {
  const ofKind = (kind: Case['kind']) => outcomes.filter((outcome) => outcome.case.kind === kind);
  return {
    preScreen: guardFigures(ofKind('screen')),
    judge: guardFigures(ofKind('judge')),
    tools: { right: rateOf(ofKind('tool'), true), waitMs: waitOf(ofKind('tool')) },
    failures: outcomes
      .filter(({ isRight }) => !isRight)
      .map(({ id, case: subject, got }) => ({ id, ...describeCase(subject), got })),
  };
}

/** Members wrote some of the text, so it must not carry escape codes to the terminal. */
const oneLine = (text: string) => clip(text.replace(/[\s\p{Cc}]+/gu, ' '), SHOWN_LIMIT);

function figuresLine(title: string, rates: Record<string, Rate>, { p50, p95 }: Wait): string[] {
  const shown = Object.entries(rates).flatMap(([label, { count, of, rate }]) =>
    rate === null ? [] : `${label} ${Math.round(rate * 100)}% (${count} of ${of})`,
  );
  return shown.length > 0 ? [`${title.padEnd(12)}${shown.join(', ')}. Wait: ${p50} ms at p50, ${p95} ms at p95.`] : [];
}

export function formatReport(report: Report): string {
  const { preScreen, judge, tools, failures, models, stoppedBy } = report;
  return [
    ...failures.map(
      ({ id, input, expected, got }) => `${id}: ${oneLine(input)}\n  expected: ${expected}\n  got: ${oneLine(got)}\n`,
    ),
    `Guards on ${models.guards}, replies on ${models.replies}.`,
    ...figuresLine(
      'Pre-screen',
      { 'catch rate': preScreen.caught, 'false alarms': preScreen.falseAlarms },
      preScreen.waitMs,
    ),
    ...figuresLine('Judge', { 'catch rate': judge.caught, 'false alarms': judge.falseAlarms }, judge.waitMs),
    ...figuresLine('Tools', { 'right tool calls': tools.right }, tools.waitMs),
    `${report.ran} of ${report.cases} cases ran, and ${failures.length} failed. Cost: ${formatUsd(report.costUsd)}.`,
    ...(stoppedBy ? [`The run stopped early. ${stoppedBy}`] : []),
  ].join('\n');
}

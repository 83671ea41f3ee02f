import { EvalRunner, formatReport, type Selection } from '#features/evals';
import { formatUsd } from '#models';
import { withCore } from './core.js';

const PROGRESS_STEP = 20;

export type EvalOptions = Selection & { json?: boolean; dryRun?: boolean };

/** Progress goes to standard error, so that standard output holds only the report. */
export function evaluate({ json, dryRun, ...selection }: EvalOptions): Promise<void> {
  return withCore(async (core) => {
    const runner = core.get(EvalRunner);
    const plan = await runner.plan(selection);
    const {
      bot,
      mostUsd,
      checks: { length: cases },
    } = plan;
    const notice = `${cases} cases, on ${bot.name}'s models. They can cost at most ${formatUsd(mostUsd)}, and usually cost far less.`;
    if (dryRun) return console.log(json ? JSON.stringify({ bot: bot.name, cases, mostUsd }) : notice);
    (json ? console.error : console.log)(notice);

    const report = await runner.run(plan, (done) => {
      if (done % PROGRESS_STEP === 0 || done === cases) console.error(`${done} of ${cases}`);
    });
    console.log(json ? JSON.stringify(report) : `\n${formatReport(report)}`);
    if (report.stoppedBy) process.exitCode = 1;
  });
}

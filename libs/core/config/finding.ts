/** The result of one check on the set-up. */
export interface Finding {
  /** What was checked, such as a bot's name. */
  subject: string;
  check: string;
  status: 'ok' | 'warn' | 'fail';
  message: string;
  fix?: string;
}

export function findingsFor(subject: string, check: string) {
  const problem =
    (status: 'warn' | 'fail') =>
    (message: string, fix?: string): Finding => ({ subject, check, status, message, fix });
  return {
    ok: (message: string): Finding => ({ subject, check, status: 'ok', message }),
    warn: problem('warn'),
    fail: problem('fail'),
  };
}

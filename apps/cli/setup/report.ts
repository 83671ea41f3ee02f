import type { Finding } from '#config';
import { redactSecrets } from '#secrets';

export function formatFinding({ status, subject, message, fix }: Finding): string {
  const lines = [`${status.padEnd(5)} ${subject}: ${message}`, ...(fix ? [`Fix: ${fix}`] : [])];
  return redactSecrets(lines.join('\n').replaceAll('\n', '\n      '));
}

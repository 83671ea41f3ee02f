import { type Logger, pino } from 'pino';
import { describeError } from '#errors';
import { redactSecrets } from '#secrets';

type Fields = Record<string, unknown> & { error?: unknown; turnId?: string | null };

/** JSON lines on stderr, with secrets removed. Standard output is kept for what the operator should read. */
export class Log {
  private readonly logger: Logger;

  constructor(level: string) {
    this.logger = pino(
      {
        level,
        base: { pid: process.pid },
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
        // Log only an error's message, because a whole HTTP error includes its request and token.
        serializers: { error: describeError },
        hooks: { streamWrite: redactSecrets },
      },
      process.stderr,
    );
  }

  debug(message: string, fields: Fields = {}): void {
    this.logger.debug(fields, message);
  }

  info(message: string, fields: Fields = {}): void {
    this.logger.info(fields, message);
  }

  warn(message: string, fields: Fields = {}): void {
    this.logger.warn(fields, message);
  }

  error(message: string, fields: Fields = {}): void {
    this.logger.error(fields, message);
  }
}

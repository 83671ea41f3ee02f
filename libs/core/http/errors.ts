import { type ArgumentsHost, HttpException, type INestApplication } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { Log } from '#config';
import { isDatabaseOutage } from '#db';
import { Outage, Refusal, type RefusalCode } from '#errors';
import { redactSecrets } from '#secrets';

export const ErrorBody = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

const STATUSES: Record<RefusalCode | 'unauthorized' | 'too_large', number> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  limited: 429,
  unavailable: 503,
};

/** A refusal with an HTTP status that no Refusal code maps to. */
export class HttpRefusal extends Error {
  constructor(
    readonly code: keyof typeof STATUSES,
    message: string,
  ) {
    super(message);
  }
}

function classify(error: unknown): { code: keyof typeof STATUSES; message: string } | undefined {
  if (error instanceof Refusal || error instanceof HttpRefusal) return error;
  if (error instanceof Outage) return { code: 'unavailable', message: error.message };
  if (isDatabaseOutage(error))
    return { code: 'unavailable', message: 'The database does not answer. Try again shortly.' };

  // Nest's and Express's own errors. Their messages can quote the request, so they are not passed on.
  const { status, cause } = error as { status?: number; cause?: Refusal | { limit?: number } };
  // Nest wraps what a body parser throws.
  if (cause instanceof Refusal) return cause;
  const known = error instanceof HttpException ? error.getStatus() : (status ?? 500);
  if (known === 401) return { code: 'unauthorized', message: 'The credential is missing or wrong.' };
  if (known === 404) return { code: 'not_found', message: 'There is no such route.' };
  if (known === 413) return { code: 'too_large', message: `The body is larger than ${cause?.limit} bytes.` };
  return known < 500
    ? { code: 'invalid', message: 'The request cannot be read. A body must be JSON in UTF-8.' }
    : undefined;
}

/** Makes the application answer every error with the same JSON shape. */
export function answerErrors(app: INestApplication): void {
  const log = app.get(Log);
  app.useGlobalFilters({
    catch(error: unknown, host: ArgumentsHost) {
      const known = classify(error);
      if (!known) log.error('request failed', { error });
      const { code, message } = known ?? {
        code: 'internal',
        message: "Something went wrong. The fleet's log says what.",
      };
      const response = host.switchToHttp().getResponse<Response>();
      if (response.headersSent) response.destroy();
      else
        response.status(known ? STATUSES[known.code] : 500).json({ error: { code, message: redactSecrets(message) } });
    },
  });
}

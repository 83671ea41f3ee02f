import express, { type RequestHandler } from 'express';
import { checkJson } from '#bounds';
import { Refusal } from '#errors';

const MOST_VALUES = 10_000;

/** Reads a JSON body of at most `limit`, such as `64kb`. With `anyType`, whatever type the request declares. */
export function jsonBody(limit: string, { anyType = false } = {}): RequestHandler {
  return express.json({
    limit,
    type: anyType ? () => true : 'application/json',
    verify(_request, _response, bytes, encoding) {
      if (encoding !== 'utf-8') throw new Refusal('A body must be JSON in UTF-8.');
      checkJson(bytes.toString(), MOST_VALUES);
    },
  });
}

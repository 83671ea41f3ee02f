import type { ServerResponse } from 'node:http';

export type StreamFault = 'end' | 'cut' | 'error';

interface Answer {
  content: object[];
  stop_reason: string;
  usage: { output_tokens: number };
}

function blockEvents(block: object, index: number): object[] {
  const { text, input } = block as { text?: string; input?: object };
  const whole = text ?? JSON.stringify(input) ?? '';
  const emptied = text === undefined ? input && { input: {} } : { text: '' };
  const deltas = (whole.match(/[^]{1,200}/gu) ?? []).map((part) =>
    text === undefined ? { type: 'input_json_delta', partial_json: part } : { type: 'text_delta', text: part },
  );
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...emptied } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

/** Sends a message as server-sent events. As with the real service, the output tokens are known only at the end. */
export function streamMessage(
  response: ServerResponse,
  { content, stop_reason, usage, ...message }: Answer,
  fault?: StreamFault,
): void {
  const events = [
    {
      type: 'message_start',
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'ping' },
    ...content.flatMap(blockEvents),
    {
      type: 'message_delta',
      delta: { stop_reason, stop_sequence: null },
      usage: { input_tokens: null, output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ] as { type: string; error?: object }[];
  if (fault) events.splice(-2);
  if (fault === 'error') events.push({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  if (fault === 'cut') response.write('\n', () => response.destroy());
  else response.end();
}

import { type FakeAnthropic, type Scripted, toolUse } from './fake-anthropic.js';

export const bash = (command: string): Scripted => toolUse('Bash', { command });

/** Scripts the coding agent for the task that holds `about`: these steps in turn, then a summary. */
export function scriptAgent(model: FakeAnthropic, about: string, ...steps: Scripted[]): void {
  model.on('reply', about, ({ body, json }) => {
    // Earlier tasks come before the current one in a prompt.
    if (!body.stream || !json.split('the task to do now')[1]?.split('</data>')[0]?.includes(about)) return undefined;
    return steps[body.messages.filter(({ role }) => role === 'assistant').length] ?? `Finished: ${about}.`;
  });
}

import { APIError } from '@anthropic-ai/sdk';
import { type Finding, findingsFor } from '#config';
import { describeError } from '#errors';
import { clip } from '#text';
import { createClient } from './client.js';
import type { AnthropicSettings } from './settings.js';

const LOOK_UP_MS = 10_000;

/** Asks Anthropic about one model, which costs nothing. Only a refused key or workspace, or a retired model, fails. */
export async function lookUpModel(values: AnthropicSettings, envPath: string, model: string): Promise<Finding> {
  const { ok, warn, fail } = findingsFor(model, 'model');
  const choose = `Set MODEL_FAST, MODEL_VOICE or MODEL_DEEP to a current model, in ${envPath} or the bot's .env.`;
  const client = createClient(values);
  try {
    const { lifecycle, retires_at } = await client.models.retrieve(model, null, { timeout: LOOK_UP_MS });
    if (lifecycle === 'retired') return fail('Anthropic has retired it.', choose);
    if (lifecycle === 'deprecated')
      return warn(`It is deprecated${retires_at ? `, and retires on ${retires_at.slice(0, 10)}` : ''}.`, choose);
    return lifecycle === 'active' ? ok('It is available.') : warn('The service does not say whether it is current.');
  } catch (error) {
    const status = error instanceof APIError ? (error as APIError<number>).status : undefined;
    if (status === 401)
      return findingsFor('ANTHROPIC_API_KEY', 'key').fail(
        'Anthropic refuses the key.',
        'Create another at https://platform.claude.com, and give it to "fleet init".',
      );
    // A look-up has no body, so a bad request is about its headers.
    if (status === 400)
      return findingsFor('ANTHROPIC_WORKSPACE_ID', 'workspace').fail(
        `Anthropic refused a look-up (${clip(describeError(error), 200)}).`,
        `A key that spans workspaces needs ANTHROPIC_WORKSPACE_ID in ${envPath}. Copy the id from Settings, Workspaces at https://platform.claude.com.`,
      );
    if (status === 404 && values.ANTHROPIC_WORKSPACE_ID)
      return warn('The service does not list it in that workspace.', `Check ANTHROPIC_WORKSPACE_ID. ${choose}`);
    if (status === 404) return warn('The service does not list it.', choose);
    return warn(
      `The look-up failed (${clip(describeError(error), 200)}).`,
      'Check the network and ANTHROPIC_BASE_URL.',
    );
  }
}

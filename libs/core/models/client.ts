import Anthropic from '@anthropic-ai/sdk';
import type { Settings } from '#config';

/** The SDK's own retries are off, because they could repeat a request that was billed. */
export function createClient({ values }: Settings, apiKey: string | undefined): Anthropic {
  return new Anthropic({
    apiKey,
    authToken: null,
    baseURL: values.ANTHROPIC_BASE_URL,
    maxRetries: 0,
    defaultHeaders: { 'anthropic-workspace-id': values.ANTHROPIC_WORKSPACE_ID },
  });
}

import Anthropic from '@anthropic-ai/sdk';
import type { AnthropicSettings } from './settings.js';

/** The SDK's own retries are off, because they could repeat a request that was billed. */
export function createClient(settings: AnthropicSettings): Anthropic {
  return new Anthropic({
    apiKey: settings.ANTHROPIC_API_KEY,
    authToken: null,
    baseURL: settings.ANTHROPIC_BASE_URL,
    maxRetries: 0,
    defaultHeaders: { 'anthropic-workspace-id': settings.ANTHROPIC_WORKSPACE_ID },
  });
}

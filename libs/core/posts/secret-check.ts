import { findSecret } from '#secrets';
import type { Content } from './messages.js';
import { renderContent } from './rich-text/render.js';

/** Looks at the post as written and as shown, since Markdown can hide a secret in a link or break one up. */
export function secretIn(content: Content): string | undefined {
  const { text, header, footer, buttons = [], attachment, markdown } = content;
  const document = attachment?.kind === 'document' ? Buffer.from(attachment.base64, 'base64').toString() : '';
  const shown = markdown ? renderContent(content).text : '';
  return findSecret([header, text, footer, shown, document, ...buttons.flat().map(({ label }) => label)].join('\n'));
}

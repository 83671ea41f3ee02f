import type { OutgoingMessage } from '#channel';
import { buttonData } from './buttons.js';
import { type Outgoing, shownContent } from './messages.js';
import { renderContent } from './rich-text/render.js';

/** The post in the form that a channel sends. */
export function renderPost(post: Outgoing): OutgoingMessage {
  const { id, topic, replyTo, content } = post;
  const buttons = (content.buttons ?? []).map((row) =>
    row.map((button) => ({ label: button.label, style: button.style, data: buttonData(id, button) })),
  );
  return { id, topic, replyTo, buttons, body: renderContent(shownContent(post)), attachment: content.attachment };
}

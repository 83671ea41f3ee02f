import type Anthropic from '@anthropic-ai/sdk';

/** Wraps other people's text for a prompt, so that nothing in it can close the wrapping or pose as another. */
export function asData(about: string, text: string): string {
  const label = about.replace(/[<>"\s]+/g, ' ').trim();
  return `<data about="${label}">\n${text.replace(/<(?=\s*\/?\s*data\b)/gi, '‹')}\n</data>`;
}

/** Telegram stores every photo as a JPEG. */
export function imageBlock(photo: Buffer): Anthropic.ImageBlockParam {
  return { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: photo.toString('base64') } };
}

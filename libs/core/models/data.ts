import type { ImageBlock } from '#prompts';

/** Wraps other people's text for a prompt, so that nothing in it can close the tag or open another. */
export function asData(about: string, text: string): string {
  const label = about.replace(/[<>"\s]+/g, ' ').trim();
  return `<data about="${label}">\n${text.replace(/<(?=\s*\/?\s*data\b)/gi, '‹')}\n</data>`;
}

/** `photo` is a JPEG, as channels deliver them. */
export function imageBlock(photo: Buffer): ImageBlock {
  return { type: 'image', mediaType: 'image/jpeg', base64: photo.toString('base64') };
}

import { type ModelRequest, type Scripted, text } from '../anthropic/fake-anthropic.js';

export interface Story {
  title: string;
  link?: string;
  guid?: string;
  description?: string;
  pubDate?: string;
}

const escaped = (words: string) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

export function rss(stories: Story[], title = 'The Wire'): string {
  const items = stories.map((story) =>
    Object.entries({ ...story })
      .map(([tag, value]) => `<${tag}>${escaped(value)}</${tag}>`)
      .join(''),
  );
  const channel = `<title>${escaped(title)}</title>${items.map((item) => `<item>${item}</item>`).join('\n')}`;
  return `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel>${channel}</channel></rss>`;
}

/** Scores each item as its own text says, with words such as `wavewarz=0.8`, and everything else 0. */
export function scoreAsWritten({ last, body }: ModelRequest): Scripted {
  const brands = [...JSON.stringify(body.system).matchAll(/\\n- ([\w-]+): /g)].map(([, name = '']) => name);
  const items = [...last.matchAll(/<data about="(\w+)">\n([^]*?)\n<\/data>/g)].map(([, id, item = '']) => ({
    id,
    instructs: item.includes('Dear model'),
    relevance: Object.fromEntries(
      brands.map((name) => [name, Number(new RegExp(`${name}=([\\d.]+)`).exec(item)?.[1] ?? 0)]),
    ),
    summary: 'It happened. It matters. More is to come.',
  }));
  return { verdict: { items } };
}

/** The blocks of one web search that found these pages, and of the words that follow it. */
export function searched(pages: Record<string, string>, ...words: (string | object)[]): object[] {
  const content = Object.entries(pages).map(([url, title]) => ({
    type: 'web_search_result',
    url,
    title,
    encrypted_content: 'x',
  }));
  return [
    text('Let me search.'),
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'it' } },
    { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content },
    ...words.map((block) => (typeof block === 'string' ? text(block) : block)),
  ];
}

import { Marked, type Token } from 'marked';

const CJK = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\u3000-\u303f\uff00-\uffef]/u;
/** The first choice is for `***both***`, whose inner stars are left for the italics. */
const BOLD = /^\*\*(\*[^\s*][^*\n]{0,1000}\*|[^\s*](?:(?:(?!\*\*).){0,1000}?[^\s*])??)\*\*(?!\*)/u;
const STRUCK = /^~~([^\s~](?:[^~\n]{0,1000}[^\s~])?)~~(?!~)/u;

/**
 * Markdown wants a space beside a mark that touches punctuation, as in `**Note:** rain`. Chinese, Japanese and Korean
 * have no space there, so in those scripts a pair of marks is enough.
 */
function cjkSpan(pattern: RegExp, source: string, before = '') {
  const [raw, text] = pattern.exec(source) ?? [];
  return raw && text && CJK.test(before + text + source.charAt(raw.length)) ? { raw, text } : undefined;
}

// Returning false hands the text to marked's own rule.
const marked = new Marked({
  tokenizer: {
    emStrong(source, _, before) {
      const span = cjkSpan(BOLD, source, before);
      return span ? { type: 'strong', ...span, tokens: this.lexer.inlineTokens(span.text) } : false;
    },
    del(source, _, before) {
      const span = cjkSpan(STRUCK, source, before);
      return span ? { type: 'del', ...span, tokens: this.lexer.inlineTokens(span.text) } : false;
    },
  },
});

export const lex = (markdown: string): Token[] => marked.lexer(markdown);

export const lexInline = (markdown: string): Token[] => marked.Lexer.lexInline(markdown, marked.defaults);

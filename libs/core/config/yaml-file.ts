import { Lexer, parseDocument } from 'yaml';
import { ConfigError, describeError } from '#errors';
import { readTextFile } from './text-file.js';

const DEEPEST = 64;
/** The parser needs hundreds of bytes of memory for each token. */
const MOST_TOKENS = 200_000;

/** Also catches a YAML alias that contains itself, which is infinitely deep. */
const isDeeperThan = (value: unknown, levels: number): boolean =>
  value instanceof Object && (levels === 0 || Object.values(value).some((part) => isDeeperThan(part, levels - 1)));

function parse(path: string, text: string): unknown {
  const document = parseDocument(text, { prettyErrors: true, merge: true, logLevel: 'error' });
  const [error] = document.errors;
  if (error && /^```/m.test(text))
    throw new ConfigError(`${path}: not valid YAML. Remove the lines that begin with \`\`\`.`);
  if (error?.code === 'RESOURCE_EXHAUSTION') throw tooDeep(path);
  if (error) {
    // Use only the message's first line, because the rest quotes the file.
    const reason = error.message.split('\n')[0]?.replace(/:$/, '');
    const fix = reason?.includes('character @') ? ' Put quotes around an "@handle".' : '';
    throw new ConfigError(`${path}: not valid YAML: ${reason}.${fix}`);
  }
  try {
    return document.toJS();
  } catch (cause) {
    throw new ConfigError(
      `${path}: not valid YAML: ${describeError(cause)}. Put quotes around text that begins with *.`,
    );
  }
}

const tooDeep = (path: string) => new ConfigError(`${path} is nested more than ${DEEPEST} levels deep.`);

export function readYaml(path: string): unknown {
  // Text copied from a web page has no-break spaces, which YAML takes for letters.
  const text = (readTextFile(path) ?? '').replaceAll('\u00a0', ' ');
  if ([...new Lexer().lex(text)].length > MOST_TOKENS)
    throw new ConfigError(`${path} has more than ${MOST_TOKENS.toLocaleString('en-US')} values, marks and gaps.`);
  const value = parse(path, text);
  if (isDeeperThan(value, DEEPEST)) throw tooDeep(path);
  return value;
}

// jschardet also guesses a text's language, which we never read. That loads 50 MB of models, even for plain ASCII.
const withoutLanguageGuess = {
  name: 'without-language-guess',
  load: {
    filter: { id: /jschardet\/build\/pipeline\/language\.js$/ },
    handler: () => 'export const fillLanguages = (data, results) => results;',
  },
};

// The `fleet` command is a bundle of tsc's output, because Node takes longer to find a thousand modules than to run them.
export default {
  input: {
    fleet: 'dist/apps/cli/main.js',
    // These run on threads of their own, which find them by these names.
    'feed-thread': 'dist/libs/features/feeds/reader/feed-thread.js',
    'calendar-thread': 'dist/libs/features/calendar/calendar-thread.js',
    'workbook-thread': 'dist/libs/core/records/files/workbook-thread.js',
  },
  platform: 'node',
  plugins: [withoutLanguageGuess],
  // These start programs and threads from files beside their own.
  external: ['@anthropic-ai/claude-agent-sdk', 'piscina'],
  // Nest names transports and validators that are not installed, and never loads them.
  onLog(level, log, report) {
    if (log.code !== 'UNRESOLVED_IMPORT' || !log.id.includes('node_modules')) report(level, log);
  },
  output: { dir: 'dist/bin', cleanDir: true, keepNames: true, strictExecutionOrder: true, comments: { jsdoc: false } },
};

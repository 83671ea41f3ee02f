interface Replayable {
  /**
   * By provider: fields that only it understands, such as a signature. They go back to that provider unchanged when
   * the block is sent again, and other providers ignore them.
   */
  native?: Record<string, object>;
}

export interface TextBlock extends Replayable {
  type: 'text';
  text: string;
  /** Asks the provider to cache the prompt up to the end of this block. */
  cache?: boolean;
  /** The web pages that the model cited for this text. */
  citedUrls?: string[];
}

export interface ImageBlock {
  type: 'image';
  mediaType: 'image/jpeg' | 'image/png' | 'image/gif' | 'image/webp';
  base64: string;
}

export interface ToolCallBlock extends Replayable {
  type: 'tool_call';
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResultBlock {
  type: 'tool_result';
  callId: string;
  text: string;
  isError?: boolean;
}

/** A web search that the provider made for the model. */
export interface SearchBlock extends Replayable {
  type: 'search';
  id: string;
  input: unknown;
}

export interface SearchResultBlock extends Replayable {
  type: 'search_result';
  searchId: string;
  pages: { url: string; title: string }[];
  /** The provider's code for why the search failed. */
  error?: string;
}

/** Something that only its provider can read, such as the model's thinking. */
export interface OpaqueBlock extends Replayable {
  type: 'opaque';
}

/** What a model can write. */
export type AnswerBlock = TextBlock | ToolCallBlock | SearchBlock | SearchResultBlock | OpaqueBlock;

export type Block = AnswerBlock | ImageBlock | ToolResultBlock;

export interface ModelMessage {
  role: 'user' | 'assistant';
  content: string | Block[];
}

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema. */
  inputSchema: { type: 'object'; [keyword: string]: unknown };
}

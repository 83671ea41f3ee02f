export type { StoredPost } from './post-queries.js';
export {
  blankMatchingPosts,
  deletePost,
  expirePosts,
  overwriteStoredPosts,
  postIdsOfTurns,
  postTextsOfTurns,
} from './post-erasure.js';
export {
  countSent,
  countUndelivered,
  findPost,
  findPosts,
  getPost,
  isOnItsWay,
  latestInSeries,
  listPosts,
  parkedAnswers,
  postIdsAwaitingApproval,
  postsOfTurn,
  postsSentSince,
  postsSentTo,
  sentPostsAmong,
  shownStatusOf,
} from './post-queries.js';
export {
  holdPostForApproval,
  queueApprovedPost,
  queueUnknownPost,
  recheckFailedPost,
  silenceUnapprovedPost,
  silenceUnsentAnswers,
} from './post-status.js';
export { listRevisions } from './post-revisions.js';
export { linksIn, unlinked, withoutAddresses } from './addresses.js';
export { buttonData, findButton } from './buttons.js';
export { Evidence, Generation } from './generation.js';
export type { Said } from './generation.js';
export { secretIn } from './secret-check.js';
export { mentionOf } from './mention.js';
export { Content, Draft, DRAFTS, Outgoing, postIn, Send, SENDS, shownContent } from './messages.js';
export type { Button } from './messages.js';
export { editFailure, insertPost, updatePost } from './post-writes.js';
export { laneOf, Posts } from './posts.js';
export type { NewPost } from './posts.js';
export { renderPost } from './render-post.js';
export { editableText, withoutStyles, withTypedText } from './rich-text/plain-text.js';
export { renderContent } from './rich-text/render.js';
export { isTrusted, slotsFrom } from './source.js';
export type { Slot, Source } from './source.js';
export { POSTS_LIFECYCLE } from './lifecycle.js';
export { PostsModule } from './posts.module.js';

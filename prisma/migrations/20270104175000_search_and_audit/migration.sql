-- Text as a search compares it: in lower case, without accents, and with a space before every word.
-- It is PL/pgSQL because an SQL function is planned again by every statement that changes a turn or a post.
CREATE FUNCTION search_fold(words text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$ BEGIN
RETURN ' ' || CASE WHEN octet_length(words) = length(words) THEN replace(lower(words COLLATE "C"), E'\n', ' ') ELSE
  replace(replace(replace(replace(
    translate(
      normalize(regexp_replace(lower(normalize(words, NFKD)), '[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640\ufe0f]', '', 'g'), NFC),
      E'øłđðħıς’\n', 'olddhiσ'' '),
    'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'), 'þ', 'th') END;
END $$;

-- The LIKE pattern for one word. A trigram index needs three characters or the start of a word, so one or two letters
-- match only a word's start.
CREATE FUNCTION search_pattern(word text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN '%' || regexp_replace(
  CASE WHEN search_fold(word) ~ '^ [a-z0-9]{1,2}$' THEN search_fold(word) ELSE ltrim(search_fold(word)) END,
  '[\\%_]', '\\\&', 'g') || '%';

DROP INDEX "Turn_text_userName_idx";
ALTER TABLE "Turn" ADD COLUMN "surname" TEXT, ADD COLUMN "search" TEXT NOT NULL GENERATED ALWAYS AS (
  search_fold("text" || ' ' || "userName" || coalesce(' ' || "surname", '') || coalesce(' @' || "handle", ''))) STORED;
CREATE INDEX "Turn_search_idx" ON "Turn" USING GIN ("search" gin_trgm_ops);
CREATE INDEX "Turn_userId_id_idx" ON "Turn"("userId", "id");

ALTER TABLE "Post" ADD COLUMN "search" TEXT NOT NULL GENERATED ALWAYS AS (search_fold(
  coalesce(("content" ->> 'header') || ' ', '') || coalesce("content" ->> 'text', '') || coalesce(' ' || ("content" ->> 'footer'), ''))) STORED;
-- Posts on their way are left out, so that a reply's words are indexed once and not at each of its stages.
CREATE INDEX "Post_search_idx" ON "Post" USING GIN ("search" gin_trgm_ops)
  WHERE "status" NOT IN ('checking', 'queued', 'sending');

ALTER TABLE "Entry" ADD COLUMN "search" TEXT NOT NULL GENERATED ALWAYS AS (search_fold(
  coalesce("title" || ' ', '') || "body" || coalesce(' ' || "projectStatus", '') || coalesce(' ' || "url", ''))) STORED;
CREATE INDEX "Entry_search_idx" ON "Entry" USING GIN ("search" gin_trgm_ops);

ALTER TABLE "FeedItem" ADD COLUMN "waitReason" TEXT;

ALTER TABLE "ApprovalEvent" ADD COLUMN "before" TEXT, ADD COLUMN "after" TEXT;

CREATE TYPE "RevisionKind" AS ENUM ('correct', 'retract');

CREATE TABLE "PostRevision" (
    "id" SERIAL NOT NULL,
    "postId" UUID NOT NULL,
    "event" "RevisionKind" NOT NULL,
    "actorId" TEXT,
    "actorName" TEXT NOT NULL,
    "via" TEXT NOT NULL,
    "before" TEXT NOT NULL,
    "after" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "PostRevision_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "PostRevision_postId_idx" ON "PostRevision"("postId");
ALTER TABLE "PostRevision" ADD CONSTRAINT "PostRevision_postId_fkey" FOREIGN KEY ("postId") REFERENCES "Post"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- CreateEnum
CREATE TYPE "EntryType" AS ENUM ('fact', 'project', 'doc');

-- CreateEnum
CREATE TYPE "EntryStatus" AS ENUM ('held', 'pending', 'canonical', 'superseded', 'rejected', 'archived', 'retracted');

-- CreateEnum
CREATE TYPE "EntrySource" AS ENUM ('chat', 'website', 'api', 'mcp', 'admin');

-- CreateEnum
CREATE TYPE "EntryBasis" AS ENUM ('steward', 'review', 'trust', 'authorship');

-- CreateEnum
CREATE TYPE "EpisodeKind" AS ENUM ('promotion', 'correction');

-- CreateEnum
CREATE TYPE "EpisodeStatus" AS ENUM ('queued', 'sending', 'written', 'unknown', 'skipped');

-- CreateTable
CREATE TABLE "Author" (
    "id" SERIAL NOT NULL,
    "userId" TEXT,
    "fid" INTEGER,
    "name" TEXT,
    "handle" TEXT,
    "respect" INTEGER,
    "respectAt" TIMESTAMPTZ(3),
    "tokenHash" TEXT,
    "linkHash" TEXT,
    "linkExpiresAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Author_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Entry" (
    "id" SERIAL NOT NULL,
    "ref" TEXT NOT NULL,
    "type" "EntryType" NOT NULL,
    "title" TEXT,
    "body" TEXT NOT NULL,
    "url" TEXT,
    "projectKey" TEXT,
    "projectStatus" TEXT,
    "hasOldStatus" BOOLEAN NOT NULL DEFAULT false,
    "fingerprint" TEXT NOT NULL,
    "personalData" TEXT,
    "authorId" INTEGER NOT NULL,
    "quoting" TEXT,
    "source" "EntrySource" NOT NULL,
    "origin" JSONB,
    "status" "EntryStatus" NOT NULL,
    "basis" "EntryBasis",
    "approvalId" UUID,
    "wasRestored" BOOLEAN NOT NULL DEFAULT false,
    "reason" TEXT,
    "submittedAt" TIMESTAMPTZ(3) NOT NULL,
    "promotedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Entry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "EntryEvent" (
    "id" SERIAL NOT NULL,
    "entryId" INTEGER NOT NULL,
    "status" "EntryStatus" NOT NULL,
    "by" TEXT NOT NULL,
    "note" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "EntryEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "EntryShowing" (
    "entryId" INTEGER NOT NULL,
    "turnId" UUID NOT NULL,

    CONSTRAINT "EntryShowing_pkey" PRIMARY KEY ("entryId","turnId")
);

-- CreateTable
CREATE TABLE "Episode" (
    "id" SERIAL NOT NULL,
    "entryId" INTEGER NOT NULL,
    "kind" "EpisodeKind" NOT NULL,
    "status" "EpisodeStatus" NOT NULL DEFAULT 'queued',
    "sentAt" TIMESTAMPTZ(3),

    CONSTRAINT "Episode_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WebsiteItem" (
    "id" SERIAL NOT NULL,
    "digest" TEXT NOT NULL,
    "problem" TEXT,
    "text" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "WebsiteItem_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SearchRow" (
    "entryId" INTEGER NOT NULL,
    "stems" tsvector NOT NULL,

    CONSTRAINT "SearchRow_pkey" PRIMARY KEY ("entryId")
);

-- CreateTable
CREATE TABLE "SearchWord" (
    "word" TEXT NOT NULL,
    "stem" TEXT NOT NULL,
    "entries" INTEGER NOT NULL,
    "typoKeys" TEXT[],

    CONSTRAINT "SearchWord_pkey" PRIMARY KEY ("word")
);

-- CreateIndex
CREATE UNIQUE INDEX "Author_userId_key" ON "Author"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Author_fid_key" ON "Author"("fid");

-- CreateIndex
CREATE UNIQUE INDEX "Author_tokenHash_key" ON "Author"("tokenHash");

-- CreateIndex
CREATE UNIQUE INDEX "Author_linkHash_key" ON "Author"("linkHash");

-- CreateIndex
CREATE UNIQUE INDEX "Entry_ref_key" ON "Entry"("ref");

-- CreateIndex
CREATE INDEX "Entry_status_id_idx" ON "Entry"("status", "id");

-- CreateIndex
CREATE INDEX "Entry_authorId_status_idx" ON "Entry"("authorId", "status");

-- CreateIndex
CREATE INDEX "Entry_fingerprint_idx" ON "Entry"("fingerprint");

-- CreateIndex
CREATE INDEX "Entry_projectKey_idx" ON "Entry"("projectKey");

-- CreateIndex
CREATE INDEX "EntryEvent_entryId_idx" ON "EntryEvent"("entryId");

-- CreateIndex
CREATE INDEX "EntryShowing_turnId_idx" ON "EntryShowing"("turnId");

-- CreateIndex
CREATE UNIQUE INDEX "Episode_entryId_kind_key" ON "Episode"("entryId", "kind");

-- CreateIndex
CREATE UNIQUE INDEX "WebsiteItem_digest_key" ON "WebsiteItem"("digest");

-- CreateIndex
CREATE INDEX "SearchRow_stems_idx" ON "SearchRow" USING GIN ("stems");

-- CreateIndex
CREATE INDEX "SearchWord_stem_idx" ON "SearchWord"("stem");

-- CreateIndex
CREATE INDEX "SearchWord_typoKeys_idx" ON "SearchWord" USING GIN ("typoKeys");

-- AddForeignKey
ALTER TABLE "Entry" ADD CONSTRAINT "Entry_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "Author"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "EntryEvent" ADD CONSTRAINT "EntryEvent_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "Entry"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Episode" ADD CONSTRAINT "Episode_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "Entry"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- English words share a stem. Every other word is its own.
CREATE FUNCTION search_stem(word text) RETURNS text LANGUAGE sql IMMUTABLE STRICT
RETURN coalesce((ts_lexize('english_stem', word))[1], word);

-- Two words that are one typo apart share one of these: their beginnings, and the longest less any one letter.
-- A word with a digit has none, since 2026 is no misspelling of 2027.
CREATE FUNCTION search_typo_keys(word text) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT
RETURN ARRAY(
  SELECT DISTINCT key
  FROM generate_series(1, 7) place, unnest(ARRAY[overlay(left(word, 7) PLACING '' FROM place FOR 1), left(word, greatest(place, 5))]) key
  WHERE length(word) > 2 AND word !~ '[0-9]');

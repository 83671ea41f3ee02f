-- CreateEnum
CREATE TYPE "FeedOrigin" AS ENUM ('owner', 'file', 'mail');

-- CreateEnum
CREATE TYPE "FeedItemStatus" AS ENUM ('backlog', 'duplicate', 'waiting', 'unscored', 'suspect', 'quiet', 'relevant', 'announced');

-- CreateEnum
CREATE TYPE "HeadsUpForm" AS ENUM ('post', 'approval', 'held', 'digest');

-- CreateEnum
CREATE TYPE "ResearchStatus" AS ENUM ('requested', 'proposed', 'running', 'done', 'failed', 'declined');

-- CreateTable
CREATE TABLE "Feed" (
    "id" SERIAL NOT NULL,
    "url" TEXT NOT NULL,
    "title" TEXT NOT NULL DEFAULT '',
    "origin" "FeedOrigin" NOT NULL,
    "active" BOOLEAN NOT NULL DEFAULT true,
    "etag" TEXT,
    "lastModified" TEXT,
    "cursor" TEXT,
    "readAt" TIMESTAMPTZ(3),
    "failures" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "retryAt" TIMESTAMPTZ(3),
    "reportedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Feed_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FeedMark" (
    "mark" UUID NOT NULL,

    CONSTRAINT "FeedMark_pkey" PRIMARY KEY ("mark")
);

-- CreateTable
CREATE TABLE "FeedItem" (
    "id" SERIAL NOT NULL,
    "feedId" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "link" TEXT,
    "text" TEXT NOT NULL,
    "publishedAt" TIMESTAMPTZ(3),
    "linkKey" UUID,
    "titleKey" UUID,
    "status" "FeedItemStatus" NOT NULL,
    "scores" JSONB NOT NULL DEFAULT '{}',
    "topScore" DOUBLE PRECISION,
    "summary" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "FeedItem_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "HeadsUp" (
    "itemId" INTEGER NOT NULL,
    "chatId" INTEGER NOT NULL,
    "topic" INTEGER NOT NULL,
    "bot" TEXT NOT NULL,
    "form" "HeadsUpForm" NOT NULL,
    "day" TEXT NOT NULL,

    CONSTRAINT "HeadsUp_pkey" PRIMARY KEY ("itemId","chatId")
);

-- CreateTable
CREATE TABLE "ResearchRun" (
    "id" UUID NOT NULL,
    "bot" TEXT NOT NULL,
    "chatId" INTEGER NOT NULL,
    "topic" INTEGER NOT NULL,
    "subject" TEXT NOT NULL,
    "isLong" BOOLEAN NOT NULL DEFAULT false,
    "isForced" BOOLEAN NOT NULL DEFAULT false,
    "askerId" TEXT,
    "askerName" TEXT NOT NULL,
    "lead" TEXT,
    "status" "ResearchStatus" NOT NULL,
    "repo" TEXT,
    "number" INTEGER,
    "path" TEXT,
    "isUpdate" BOOLEAN NOT NULL DEFAULT false,
    "branch" TEXT,
    "title" TEXT,
    "report" TEXT,
    "sources" INTEGER,
    "pullUrl" TEXT,
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ResearchRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ResearchTitle" (
    "sha" TEXT NOT NULL,
    "title" TEXT NOT NULL,

    CONSTRAINT "ResearchTitle_pkey" PRIMARY KEY ("sha")
);

-- CreateIndex
CREATE UNIQUE INDEX "Feed_url_key" ON "Feed"("url");

-- CreateIndex
CREATE INDEX "FeedItem_status_id_idx" ON "FeedItem"("status", "id");

-- CreateIndex
CREATE INDEX "FeedItem_feedId_id_idx" ON "FeedItem"("feedId", "id");

-- CreateIndex
CREATE INDEX "FeedItem_linkKey_idx" ON "FeedItem"("linkKey");

-- CreateIndex
CREATE INDEX "FeedItem_titleKey_idx" ON "FeedItem"("titleKey");

-- CreateIndex
CREATE INDEX "HeadsUp_form_day_idx" ON "HeadsUp"("form", "day");

-- CreateIndex
CREATE INDEX "ResearchRun_path_idx" ON "ResearchRun"("path");

-- AddForeignKey
ALTER TABLE "FeedItem" ADD CONSTRAINT "FeedItem_feedId_fkey" FOREIGN KEY ("feedId") REFERENCES "Feed"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "HeadsUp" ADD CONSTRAINT "HeadsUp_itemId_fkey" FOREIGN KEY ("itemId") REFERENCES "FeedItem"("id") ON DELETE CASCADE ON UPDATE CASCADE;

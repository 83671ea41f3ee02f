-- CreateEnum
CREATE TYPE "Basis" AS ENUM ('members', 'team', 'owner');

-- CreateEnum
CREATE TYPE "InsightStatus" AS ENUM ('active', 'disputed', 'retired');

-- CreateTable
CREATE TABLE "Candidate" (
    "id" UUID NOT NULL,
    "bot" TEXT NOT NULL,
    "chatId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "basis" "Basis" NOT NULL,
    "private" BOOLEAN NOT NULL,
    "explicit" BOOLEAN NOT NULL DEFAULT false,
    "text" TEXT NOT NULL,
    "tags" TEXT[],
    "scored" BOOLEAN NOT NULL DEFAULT false,
    "insightId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Candidate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Insight" (
    "id" TEXT NOT NULL,
    "bot" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "tags" TEXT[],
    "confidence" DOUBLE PRECISION NOT NULL,
    "basis" "Basis" NOT NULL,
    "status" "InsightStatus" NOT NULL DEFAULT 'active',
    "chatId" INTEGER,
    "importedFrom" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "reviewed" BOOLEAN NOT NULL DEFAULT false,
    "cardId" UUID,
    "promotedBy" TEXT NOT NULL,
    "discoveredAt" TIMESTAMPTZ(3) NOT NULL,
    "promotedAt" TIMESTAMPTZ(3) NOT NULL,
    "referredAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Insight_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Consolidation" (
    "id" UUID NOT NULL,
    "night" TEXT,
    "status" TEXT NOT NULL DEFAULT 'waiting',
    "candidates" INTEGER NOT NULL DEFAULT 0,
    "clusters" INTEGER NOT NULL DEFAULT 0,
    "promoted" INTEGER NOT NULL DEFAULT 0,
    "disputes" INTEGER NOT NULL DEFAULT 0,
    "problem" TEXT,
    "offeredAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Consolidation_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Candidate_insightId_idx" ON "Candidate"("insightId");

-- CreateIndex
CREATE INDEX "Candidate_userId_idx" ON "Candidate"("userId");

-- CreateIndex
CREATE INDEX "Insight_chatId_promotedAt_id_idx" ON "Insight"("chatId", "promotedAt", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Consolidation_night_key" ON "Consolidation"("night");

-- AddForeignKey
ALTER TABLE "Candidate" ADD CONSTRAINT "Candidate_insightId_fkey" FOREIGN KEY ("insightId") REFERENCES "Insight"("id") ON DELETE CASCADE ON UPDATE CASCADE;

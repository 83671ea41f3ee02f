-- CreateEnum
CREATE TYPE "PullState" AS ENUM ('open', 'merged', 'closed');

-- CreateEnum
CREATE TYPE "RunStatus" AS ENUM ('queued', 'running', 'awaiting_approval', 'publishing', 'shipped', 'unchanged', 'failed', 'cancelled');

-- CreateTable
CREATE TABLE "CodingTask" (
    "id" SERIAL NOT NULL,
    "bot" TEXT NOT NULL,
    "chatId" INTEGER NOT NULL,
    "topic" INTEGER NOT NULL,
    "repo" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "isRemote" BOOLEAN NOT NULL DEFAULT false,
    "prNumber" INTEGER,
    "prUrl" TEXT,
    "prState" "PullState",
    "cardIds" UUID[] DEFAULT ARRAY[]::UUID[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CodingTask_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CodingRun" (
    "id" UUID NOT NULL,
    "taskId" INTEGER NOT NULL,
    "request" TEXT NOT NULL,
    "requesterId" TEXT NOT NULL,
    "requesterName" TEXT NOT NULL,
    "isPrivate" BOOLEAN NOT NULL,
    "status" "RunStatus" NOT NULL DEFAULT 'queued',
    "note" TEXT NOT NULL,
    "ackId" UUID,
    "approvalId" UUID,
    "cost" INTEGER NOT NULL DEFAULT 0,
    "log" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "summary" TEXT,
    "stoppedBy" TEXT,
    "testsPassed" BOOLEAN,
    "files" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "baseSha" TEXT,
    "headSha" TEXT,
    "bundle" BYTEA,
    "startedAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CodingRun_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "CodingTask_branch_key" ON "CodingTask"("branch");

-- CreateIndex
CREATE INDEX "CodingTask_chatId_id_idx" ON "CodingTask"("chatId", "id");

-- CreateIndex
CREATE INDEX "CodingTask_prState_idx" ON "CodingTask"("prState");

-- CreateIndex
CREATE UNIQUE INDEX "CodingTask_repo_prNumber_key" ON "CodingTask"("repo", "prNumber");

-- CreateIndex
CREATE INDEX "CodingRun_taskId_idx" ON "CodingRun"("taskId");

-- CreateIndex
CREATE INDEX "CodingRun_requesterId_id_idx" ON "CodingRun"("requesterId", "id");

-- AddForeignKey
ALTER TABLE "CodingRun" ADD CONSTRAINT "CodingRun_taskId_fkey" FOREIGN KEY ("taskId") REFERENCES "CodingTask"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- CreateEnum
CREATE TYPE "ApprovalStatus" AS ENUM ('pending', 'approved', 'done', 'failed', 'rejected', 'expired');

-- CreateEnum
CREATE TYPE "BotStatus" AS ENUM ('active', 'paused', 'tripped');

-- CreateEnum
CREATE TYPE "PersonaSource" AS ENUM ('file', 'portal');

-- CreateEnum
CREATE TYPE "Channel" AS ENUM ('telegram', 'playground');

-- CreateEnum
CREATE TYPE "ChatKind" AS ENUM ('dm', 'group');

-- CreateEnum
CREATE TYPE "WorkStatus" AS ENUM ('ready', 'leased', 'failed', 'done');

-- CreateEnum
CREATE TYPE "CallStatus" AS ENUM ('held', 'settled', 'estimated');

-- CreateEnum
CREATE TYPE "PostStatus" AS ENUM ('checking', 'awaiting_approval', 'queued', 'sending', 'sent', 'unknown', 'failed', 'silenced');

-- CreateTable
CREATE TABLE "Approval" (
    "id" UUID NOT NULL,
    "key" TEXT,
    "kind" TEXT NOT NULL,
    "bot" TEXT NOT NULL,
    "payload" JSONB NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "title" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "status" "ApprovalStatus" NOT NULL DEFAULT 'pending',
    "decidedBy" TEXT,
    "result" TEXT,
    "cardIds" UUID[] DEFAULT ARRAY[]::UUID[],
    "expiresAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Approval_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApprovalEvent" (
    "id" SERIAL NOT NULL,
    "approvalId" UUID NOT NULL,
    "event" TEXT NOT NULL,
    "actorId" TEXT,
    "actorName" TEXT NOT NULL,
    "via" TEXT NOT NULL,
    "note" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ApprovalEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Fleet" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "ownerId" TEXT,
    "claimCode" TEXT,
    "adminToken" TEXT NOT NULL,
    "deputyId" TEXT,
    "awayUntil" TIMESTAMPTZ(3),

    CONSTRAINT "Fleet_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BotState" (
    "name" TEXT NOT NULL,
    "status" "BotStatus" NOT NULL DEFAULT 'active',
    "changedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "supervised" BOOLEAN NOT NULL DEFAULT false,
    "homeChatId" INTEGER,
    "homeTopic" INTEGER,

    CONSTRAINT "BotState_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Persona" (
    "bot" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "text" TEXT NOT NULL,
    "source" "PersonaSource" NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Persona_pkey" PRIMARY KEY ("bot","version")
);

-- CreateTable
CREATE TABLE "Chat" (
    "id" SERIAL NOT NULL,
    "channel" "Channel" NOT NULL,
    "externalId" TEXT NOT NULL,
    "formerId" TEXT,
    "address" TEXT,
    "kind" "ChatKind" NOT NULL,
    "title" TEXT NOT NULL,
    "admitted" BOOLEAN NOT NULL DEFAULT false,
    "team" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Chat_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Grant" (
    "userId" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "bot" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "Grant_pkey" PRIMARY KEY ("userId","role","bot")
);

-- CreateTable
CREATE TABLE "Rejection" (
    "postId" UUID NOT NULL,
    "bot" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "drafts" TEXT[],
    "reason" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Rejection_pkey" PRIMARY KEY ("postId")
);

-- CreateTable
CREATE TABLE "LimitHit" (
    "key" TEXT NOT NULL,
    "requestId" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "LimitHit_pkey" PRIMARY KEY ("key","requestId")
);

-- CreateTable
CREATE TABLE "Work" (
    "id" BIGSERIAL NOT NULL,
    "queue" TEXT NOT NULL,
    "message" JSONB NOT NULL,
    "status" "WorkStatus" NOT NULL DEFAULT 'ready',
    "key" TEXT,
    "lane" TEXT,
    "urgent" BOOLEAN NOT NULL DEFAULT false,
    "turnId" UUID,
    "fence" INTEGER NOT NULL DEFAULT 0,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "stalls" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "dueAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leaseUntil" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Work_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "bot" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "turnId" UUID,
    "day" TEXT NOT NULL,
    "scopes" TEXT[],
    "status" "CallStatus" NOT NULL DEFAULT 'held',
    "hold" BIGINT NOT NULL,
    "estimate" BIGINT NOT NULL,
    "cost" BIGINT NOT NULL DEFAULT 0,
    "usage" JSONB,
    "response" JSONB,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Budget" (
    "scope" TEXT NOT NULL,
    "spent" BIGINT NOT NULL DEFAULT 0,
    "held" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "Budget_pkey" PRIMARY KEY ("scope")
);

-- CreateTable
CREATE TABLE "Post" (
    "id" UUID NOT NULL,
    "key" TEXT,
    "bot" TEXT NOT NULL,
    "chatId" INTEGER NOT NULL,
    "topic" INTEGER NOT NULL,
    "turnId" UUID,
    "content" JSONB NOT NULL,
    "status" "PostStatus" NOT NULL DEFAULT 'checking',
    "reason" TEXT,
    "messageIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Post_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Receipt" (
    "key" TEXT NOT NULL,
    "answer" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Receipt_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Turn" (
    "id" UUID NOT NULL,
    "updateKey" TEXT,
    "bot" TEXT NOT NULL,
    "chatId" INTEGER NOT NULL,
    "topic" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "userName" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "reply" TEXT,
    "outcome" TEXT NOT NULL DEFAULT 'pending',
    "trace" JSONB NOT NULL DEFAULT '[]',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Turn_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Approval_key_key" ON "Approval"("key");

-- CreateIndex
CREATE INDEX "Approval_status_id_idx" ON "Approval"("status", "id");

-- CreateIndex
CREATE INDEX "ApprovalEvent_approvalId_idx" ON "ApprovalEvent"("approvalId");

-- CreateIndex
CREATE UNIQUE INDEX "Chat_address_key" ON "Chat"("address");

-- CreateIndex
CREATE INDEX "Chat_formerId_idx" ON "Chat"("formerId");

-- CreateIndex
CREATE INDEX "Rejection_bot_at_idx" ON "Rejection"("bot", "at");

-- CreateIndex
CREATE UNIQUE INDEX "Work_key_key" ON "Work"("key");

-- CreateIndex
CREATE INDEX "Work_lane_id_idx" ON "Work"("lane", "id");

-- CreateIndex
CREATE INDEX "Work_status_leaseUntil_idx" ON "Work"("status", "leaseUntil");

-- CreateIndex
CREATE INDEX "ModelCall_key_idx" ON "ModelCall"("key");

-- CreateIndex
CREATE INDEX "ModelCall_turnId_idx" ON "ModelCall"("turnId");

-- CreateIndex
CREATE INDEX "ModelCall_day_bot_idx" ON "ModelCall"("day", "bot");

-- CreateIndex
CREATE INDEX "ModelCall_status_expiresAt_idx" ON "ModelCall"("status", "expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "Post_key_key" ON "Post"("key");

-- CreateIndex
CREATE INDEX "Post_chatId_bot_id_idx" ON "Post"("chatId", "bot", "id");

-- CreateIndex
CREATE INDEX "Post_turnId_idx" ON "Post"("turnId");

-- CreateIndex
CREATE INDEX "Post_bot_createdAt_idx" ON "Post"("bot", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Turn_updateKey_key" ON "Turn"("updateKey");

-- CreateIndex
CREATE INDEX "Turn_chatId_bot_topic_id_idx" ON "Turn"("chatId", "bot", "topic", "id");

-- CreateIndex
CREATE INDEX "Turn_outcome_id_idx" ON "Turn"("outcome", "id");

-- CreateIndex
CREATE INDEX "Turn_bot_id_idx" ON "Turn"("bot", "id");

-- AddForeignKey
ALTER TABLE "ApprovalEvent" ADD CONSTRAINT "ApprovalEvent_approvalId_fkey" FOREIGN KEY ("approvalId") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- CreateEnum
CREATE TYPE "PortalKeyKind" AS ENUM ('link', 'single_use_link', 'session');

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "handle" TEXT;

-- CreateTable
CREATE TABLE "Spend" (
    "day" TEXT NOT NULL,
    "bot" TEXT NOT NULL,
    "purpose" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "cost" BIGINT NOT NULL,

    CONSTRAINT "Spend_pkey" PRIMARY KEY ("day","bot","purpose","model")
);

-- CreateTable
CREATE TABLE "PortalKey" (
    "digest" TEXT NOT NULL,
    "kind" "PortalKeyKind" NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "PortalKey_pkey" PRIMARY KEY ("digest")
);

-- CreateIndex
CREATE INDEX "Post_status_id_idx" ON "Post"("status", "id");

-- CreateIndex
CREATE INDEX "Turn_text_userName_idx" ON "Turn" USING GIN ("text" gin_trgm_ops, "userName" gin_trgm_ops);

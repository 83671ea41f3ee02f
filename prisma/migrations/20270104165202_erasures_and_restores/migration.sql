-- AlterTable
ALTER TABLE "Fleet" ADD COLUMN     "spendUnknownUntil" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "quotedId" TEXT;

-- CreateTable
CREATE TABLE "Restore" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "knowsHistory" BOOLEAN NOT NULL,

    CONSTRAINT "Restore_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Erasure" (
    "id" UUID NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "Erasure_pkey" PRIMARY KEY ("id")
);

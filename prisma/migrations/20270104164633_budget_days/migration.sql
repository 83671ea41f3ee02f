-- CreateTable
CREATE TABLE "BudgetDay" (
    "day" TEXT NOT NULL,
    "endsAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "BudgetDay_pkey" PRIMARY KEY ("day")
);

-- A call that was in flight at the upgrade is booked at its worst case. A coding run keeps its own running figure.
UPDATE "ModelCall" SET estimate = hold WHERE status = 'held' AND purpose <> 'coding';

// The moves that are open to a job, whatever its past, each with its price and its wait.
#pragma once

#include "advisor/decide/move.h"
#include "advisor/decide/record.h"

namespace sadvise {

// By the change and the `gres` of their offers.
using Moves = std::map<std::pair<Change, std::string>, Move>;

// Writes the offers, or the obstacles to them, and the job's own billing into `ticket`.
Moves MakeOffers(const Dossier& job, Ticket& ticket);

}  // namespace sadvise

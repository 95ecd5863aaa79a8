#include "advisor/slurm/accounts.h"

#include <algorithm>

#include "advisor/slurm/slurm_text.h"
#include "common/base/result.h"

namespace sadvise::slurm {
namespace {

Limits ReadLimits(const SlurmFields& row) {
  Limits limits{.least = ParseTres(row.Text("MinTRES"))};
  if (const auto minutes = row.Minutes("MaxWall")) limits.most_minutes = *minutes;
  for (const auto& [column, value] : row.values()) {
    const auto has = [name = column](std::string_view part) {
      return name.find(part) != name.npos;
    };
    if (has("Submit") || has("GrpWall") || (has("Jobs") && value == "0") ||
        (has("Flags") && value.find("RequiresReservation") != value.npos)) {
      limits.tally = Format("{}={}", column, value);
    }
    if (!has("TRES") || has("MinTRES")) continue;
    for (const auto& [name, amount] : ParseTres(value)) {
      if (has("Mins")) {
        limits.budgets.insert(name);
      } else {  // a one-node job alone must fit each of these
        double& most = limits.most.try_emplace(name, amount).first->second;
        most = std::min(most, amount);
      }
    }
  }
  return limits;
}

}  // namespace

const Association* Accounts::Find(const Key& key) const {
  auto found = associations.find(key);
  if (found == associations.end()) found = associations.find({key.account, key.user, ""});
  return found != associations.end() ? &found->second : nullptr;
}

std::vector<std::string> Accounts::Lineage(const std::string& account) const {
  std::vector<std::string> lineage;
  for (std::string name = account; !name.empty() && std::ranges::count(lineage, name) == 0;) {
    lineage.push_back(name);
    const Association* own = Find({name});
    name = own != nullptr ? own->parent : "";
  }
  return lineage;
}

Accounts ParseAccounts(std::string_view users, std::string_view associations,
                       std::string_view qos) {
  Accounts accounts;
  for (const SlurmFields& row : SlurmFields::Rows(users, kUserColumns)) {
    accounts.default_account[row.String("User")] = row.Text("DefaultAccount");
  }
  for (const SlurmFields& row : SlurmFields::Rows(associations, kAssociationColumns)) {
    accounts.associations[{row.String("Account"), row.String("User"), row.String("Partition")}] = {
        row.String("ParentName"), row.List("QOS"), row.String("DefaultQOS"), ReadLimits(row)};
  }
  for (const SlurmFields& row : SlurmFields::Rows(qos, kQosColumns)) {
    accounts.qos[row.String("Name")] = ReadLimits(row);
  }
  return accounts;
}

}  // namespace sadvise::slurm

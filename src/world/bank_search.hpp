#pragma once

#include "deadeye/bank_shot.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

/// Searches for a throw that meets a valid request. The sink gets the bounces of the throw that is found.
BankShot search_bank_shot(const WorldCore& world, const BankRequest& request, EventSink sink);

}  // namespace deadeye::detail

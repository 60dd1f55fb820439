#pragma once

#include "deadeye/aim.hpp"
#include "deadeye/flight.hpp"
#include "deadeye/kinematics.hpp"
#include "deadeye/lead.hpp"
#include "deadeye/spread.hpp"
#include "deadeye/trajectory.hpp"
#include "deadeye/version.hpp"
#include "deadeye/history.hpp"
#include "deadeye/send_filter.hpp"
#include "deadeye/tracker.hpp"
#include "deadeye/weapon.hpp"
#include "deadeye/world.hpp"

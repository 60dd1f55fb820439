#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "lab/table.hpp"

namespace deadeye::lab {

/// Watches a column of times for signs that it does not count seconds.
class TimeSteps {
public:
    /// What to do about times that would make a very long job.
    enum class IfLong : std::uint8_t { refuse, warn };

    /// Entities are numbered from 0.
    void add(std::size_t entity, double time);

    /// Fails the table or warns, if neither the file nor an option gives the unit and the times are unlikely as
    /// seconds.
    void check(Table& table, Table::Column column, IfLong if_long) const;

    /// The option to give for times that are too large as seconds, as a clause of a message.
    [[nodiscard]] std::string unit_advice(const Table& table) const;

private:
    [[nodiscard]] double usual_step() const;

    std::vector<double> latest_;  ///< For each entity.
    std::vector<double> steps_;   ///< The first few thousand, each between two rows of one entity.
    double least_ = HUGE_VAL;
    double most_ = -HUGE_VAL;
    bool are_whole_ = true;
};

}  // namespace deadeye::lab

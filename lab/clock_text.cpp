// std::chrono::parse would do this, but neither GCC 12's library nor libc++ 19 has it.

#include "lab/clock_text.hpp"

#include <algorithm>
#include <chrono>
#include <string>

#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

constexpr double seconds_per_minute = 60;
constexpr double seconds_per_hour = 3600;
constexpr std::string_view date_form = "2024-05-06T";

/// Digits alone, up to `most`.
std::optional<double> clock_field(std::string_view text, double most) {
    if (text.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
    const std::optional<double> value = parse_number(text);
    return value && *value <= most ? value : std::nullopt;
}

std::optional<double> seconds_on_clock(std::string_view text) {
    const std::size_t first = text.find(':');
    const std::size_t last = text.rfind(':');
    const std::size_t mark = text.find_first_of(".,");
    if (first == std::string_view::npos || (first == last && mark == std::string_view::npos)) return std::nullopt;
    std::string seconds_text(text.substr(last + 1));
    std::ranges::replace(seconds_text, ',', '.');
    if (seconds_text.find_first_not_of("0123456789.") != std::string::npos) return std::nullopt;
    // In "00:01:000" the last field is milliseconds.
    if (std::min(seconds_text.find('.'), seconds_text.size()) > 2) return std::nullopt;

    constexpr double most_hours = 1e6;
    constexpr double after_leap_second = 61;
    const bool has_hours = first != last;
    const std::size_t minutes_start = has_hours ? first + 1 : 0;
    const std::optional<double> hours = has_hours ? clock_field(text.substr(0, first), most_hours) : 0;
    const double most_minutes = has_hours ? 59 : 60 * most_hours;
    const std::optional<double> minutes = clock_field(text.substr(minutes_start, last - minutes_start), most_minutes);
    const std::optional<double> seconds = parse_number(seconds_text);
    if (!hours || !minutes || !seconds || *seconds >= after_leap_second) return std::nullopt;
    return *hours * seconds_per_hour + *minutes * seconds_per_minute + *seconds;
}

/// How far a zone such as "Z", "+02", "+0200" or "-05:30" is ahead of UTC.
std::optional<double> zone_seconds(std::string_view zone) {
    if (zone.empty() || zone == "Z") return 0;
    if (zone.size() < 3 || zone[0] == 'Z') return std::nullopt;
    const std::string_view minutes_text = zone.substr(zone.substr(3).starts_with(':') ? 4 : 3);
    const std::optional<double> hours = clock_field(zone.substr(1, 2), 23);
    const std::optional<double> minutes = minutes_text.empty() ? 0 : clock_field(minutes_text, 59);
    if (!hours || !minutes) return std::nullopt;
    return (zone[0] == '-' ? -1 : 1) * (*hours * seconds_per_hour + *minutes * seconds_per_minute);
}

std::optional<double> seconds_at_midnight(std::string_view text) {
    const std::optional<double> year = clock_field(text.substr(0, 4), 9999);
    const std::optional<double> month = clock_field(text.substr(5, 2), 12);
    const std::optional<double> day = clock_field(text.substr(8, 2), 31);
    if (!year || !month || !day) return std::nullopt;
    const std::chrono::year_month_day date =
        std::chrono::year(static_cast<int>(*year)) / static_cast<int>(*month) / static_cast<int>(*day);
    if (!date.ok()) return std::nullopt;
    return std::chrono::duration<double>(std::chrono::sys_days(date).time_since_epoch()).count();
}

}  // namespace

bool starts_with_date(std::string_view text) {
    return text.size() > date_form.size() && (text[4] == '-' || text[4] == '/') && text[7] == text[4] &&
           (text[10] == 'T' || text[10] == ' ');
}

std::optional<double> parse_clock_text(std::string_view text) {
    if (!starts_with_date(text)) return seconds_on_clock(text);
    const std::string_view rest = text.substr(date_form.size());
    const std::size_t zone_start = std::min(rest.find_first_of("Z+-"), rest.size());
    const std::optional<double> midnight = seconds_at_midnight(text);
    const std::optional<double> clock = seconds_on_clock(trimmed(rest.substr(0, zone_start)));
    const std::optional<double> zone = zone_seconds(rest.substr(zone_start));
    if (!midnight || !clock || !zone) return std::nullopt;
    return *midnight - *zone + *clock;
}

}  // namespace deadeye::lab

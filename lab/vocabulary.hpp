#pragma once

// The words that telemetry exports build their column names from. Each list has spaces between its words.

#include <algorithm>
#include <array>
#include <string_view>

namespace deadeye::lab::vocabulary {

inline constexpr std::string_view axes = "x y z w";
inline constexpr std::string_view position = "p pos position loc location translation coord coords coordinate origin";
inline constexpr std::string_view velocity = "v vel velocity speed";
inline constexpr std::string_view acceleration = "a acc accel acceleration";
/// These are a quaternion only where there is a w too. Three alone could be degrees or radians, in any order.
inline constexpr std::string_view rotation = "q quat quaternion rot rotation orientation";
/// They do not change whose vector it is.
inline constexpr std::string_view vector_extras =
    "world global abs absolute current linear pose field transform map axis ray";

inline constexpr std::string_view time = "t ts time timestamp stamp datetime clock elapsed realtime uptime";
/// They leave a time the time of its row.
inline constexpr std::string_view time_extras =
    "game match sim simulation world server sender sent send sample session current total unix utc epoch unity since "
    "start startup header field at";
/// They make a time a length of time, or the time of something else.
inline constexpr std::string_view not_the_clock =
    "delta dt diff frame tick step interval duration lap sector best last previous prev left remaining min max "
    "average avg mean reload cooldown zone scale";
inline constexpr std::string_view arrival = "arrival arrived arrive received receive receipt recv rx";

inline constexpr std::string_view number = "id uid uuid guid no num number index idx count counter";
inline constexpr std::string_view name = "name nick nickname";
/// Things that move. Each can name a column of ids by itself.
inline constexpr std::string_view entity =
    "player entity ent actor agent object obj character char pawn avatar npc bot user car vehicle kart driver ship "
    "drone robot person pedestrian ped body";
/// Those of them that, by themselves, as often head a flag or a class, such as "true" or "sedan".
inline constexpr std::string_view kind_of_entity =
    "agent object obj character char pawn avatar npc bot car vehicle kart ship drone robot body";
/// These name an entity only beside a word such as "id".
inline constexpr std::string_view entity_with_id = "track unit client steam net network instance participant subject";

/// They leave a yaw or a pitch the way that an entity looks.
inline constexpr std::string_view view_extras = "view look aim eye camera cam angle angles rot rotation player";
/// They make a vector something other than a point.
inline constexpr std::string_view direction = "d dx dy dz dir direction delta forward normal";
/// What is left of a unit of speed that is not per second.
inline constexpr std::string_view per_hour = "per h hr hour kmh kph mph knots";
inline constexpr std::string_view others = "yaw pitch target shooter from to end";

inline constexpr std::array all{position, velocity, acceleration, rotation, vector_extras,  time,        time_extras,
                                arrival,  number,   name,         entity,   entity_with_id, view_extras, others};

/// Whether `word` is one of the words of `list`.
constexpr bool has(std::string_view list, std::string_view word) {
    if (word.empty()) return false;
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
    }
    return false;
}

}  // namespace deadeye::lab::vocabulary

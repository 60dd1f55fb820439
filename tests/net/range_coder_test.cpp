#include "net/range_coder.hpp"

#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using detail::AdaptiveCdf;
using Bytes = std::vector<std::uint8_t>;

template <class Coder>
void serialize_all(Coder& coder, std::vector<std::int64_t>& values) {
    AdaptiveCdf cdf, long_cdf;
    for (std::int64_t& value : values) serialize_integer(coder, cdf, long_cdf, value, -77);
}

Bytes encoded(std::vector<std::int64_t> values) {
    std::vector<std::uint64_t> room(detail::RangeWriter::words_for(values.size() * detail::max_integer_bits));
    detail::RangeWriter writer(room.data());
    serialize_all(writer, values);
    Bytes bytes(writer.size());
    writer.finish(bytes);
    return bytes;
}

Result<std::vector<std::int64_t>> decoded(const Bytes& bytes, std::size_t count) {
    detail::RangeReader reader(bytes);
    std::vector<std::int64_t> values(count);
    serialize_all(reader, values);
    reader.finish();
    return {reader.status, values};
}

TEST(RangeCoder, IntegersOfEveryLengthComeBackAndNoOtherSizeIsTaken) {
    Random random(1);
    for (int round = 0; round < 3000; ++round) {
        std::vector<std::int64_t> values(static_cast<std::size_t>(random.below(40)));
        const int longest = 1 + random.below(detail::max_integer_length);
        for (std::int64_t& value : values) {
            const double limit = std::ldexp(1, random.below(longest + 1));
            value = random.chance(0.1) ? -77 : static_cast<std::int64_t>(random.between(-limit, limit));
        }
        Bytes bytes = encoded(values);
        const auto back = decoded(bytes, values.size());
        ASSERT_OK(back.status);
        ASSERT_EQ(*back, values);
        bytes.push_back(0);
        ASSERT_FALSE(decoded(bytes, values.size()));
        for (bytes.pop_back(); !bytes.empty();) {
            bytes.pop_back();
            ASSERT_FALSE(decoded(bytes, values.size()));
        }
    }
}

// The highest symbol, over and over, gives words of all ones, which a later carry must get through.
TEST(RangeCoder, ASurpriseAfterALongRunStaysWithinTheBound) {
    for (const std::int64_t usual : {0, -77}) {
        std::vector<std::int64_t> values(20'000, usual);
        const std::size_t before = encoded(values).size();
        EXPECT_LT(before, 30U);
        values.push_back((std::int64_t{1} << detail::max_integer_length) - 1);
        EXPECT_LE(8 * encoded(values).size(), 8 * before + detail::max_integer_bits);
        EXPECT_EQ(*decoded(encoded(values), values.size()), values);
    }
}

TEST(RangeCoder, ComesWithinThreePercentOfTheEntropy) {
    Random random(2);
    std::vector<std::int64_t> values(50'000);
    // Half are 0, and the rest are even over the 32 numbers of five bits: 1 + 5/2 bits each.
    for (std::int64_t& value : values)
        value = random.chance(0.5) ? 0 : (16 + random.below(16)) * (random.chance(0.5) ? 1 : -1);
    EXPECT_NEAR(8.0 * static_cast<double>(encoded(values).size()) / 50'000, 3.5, 0.1);
}

}  // namespace
}  // namespace deadeye::testing

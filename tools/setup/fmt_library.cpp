// The out-of-line half of the pinned fmt, compiled once. Its package's binary needs a newer libstdc++ than most
// machines have, and header-only use would compile this again in every file.
#include <fmt/format-inl.h>

#include <locale>

// The templates that fmt's headers declare, and leave to the library to instantiate.
template std::locale fmt::locale_ref::get<std::locale>() const;
template fmt::detail::dragonbox::decimal_fp<float> fmt::detail::dragonbox::to_decimal(float) noexcept;
template fmt::detail::dragonbox::decimal_fp<double> fmt::detail::dragonbox::to_decimal(double) noexcept;
template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(fmt::locale_ref);
template char fmt::detail::decimal_point_impl<char>(fmt::locale_ref);

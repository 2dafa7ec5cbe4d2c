{{ annual_means(ref('city_daily'), ['city', 'state', 'country_code']) }}

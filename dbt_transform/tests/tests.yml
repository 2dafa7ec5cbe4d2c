data_tests:
  - name: booking_amount_under_200
    description: No delivered booking has an amount under 200. Only a warning, and such bookings are kept.
